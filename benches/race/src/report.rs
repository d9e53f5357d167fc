//! The table, its summary and its chart.

use std::fmt::Write;

use crate::case::Workload;
use crate::rivals::Entry;

pub struct Row {
    pub label: String,
    pub workload: Workload,
    pub len: usize,
    pub held_out: bool,
    /// Nanoseconds per vertex, for each build.
    pub times: Vec<(Entry, f64)>,
    /// Nanoseconds per vertex that our multiplies would take at the core's peak.
    pub arithmetic: Option<f64>,
}

impl Row {
    fn best(&self, entries: &[Entry]) -> Option<f64> {
        self.times
            .iter()
            .filter(|time| entries.contains(&time.0))
            .map(|time| time.1)
            .reduce(f64::min)
    }

    fn ours(&self) -> f64 {
        self.times[0].1
    }

    /// How many times faster we are than the fastest rival.
    fn lead(&self) -> f64 {
        self.best(&[Entry::Ispc, Entry::Gcc, Entry::Glam])
            .map_or(f64::NAN, |rival| rival / self.ours())
    }

    fn is_bound_by_memory(&self) -> bool {
        self.best(&[Entry::Copy]).is_some_and(|copy| copy / self.ours() >= 0.85)
    }

    pub fn print(&self) {
        let cell = |ns: Option<f64>| ns.map_or("missing".to_owned(), |ns| format!("{ns:.2}"));
        let entries =
            [Entry::Ours, Entry::OursFromC, Entry::Ispc, Entry::Gcc, Entry::Glam, Entry::Copy];
        let cells = entries.map(|entry| cell(self.best(&[entry]))).join(" | ");
        println!("| {} | {cells} | {} | {:.2}× |", self.label, cell(self.arithmetic), self.lead());
    }
}

pub fn print_header() {
    println!("\n| Vertices: case | Ours | From C | ISPC | gcc | glam | Copy | Multiplies | Lead |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
}

pub fn print_summary(rows: &[Row]) {
    println!(
        "\n| Cases | Count | Lead, geometric mean | Least | Least not bound by memory |\n|---|--:|--:|--:|--:|"
    );
    let line = |name: &str, wanted: &dyn Fn(&Row) -> bool| {
        let rows: Vec<_> = rows.iter().filter(|row| wanted(row)).collect();
        let mean = (rows.iter().map(|row| row.lead().ln()).sum::<f64>() / rows.len() as f64).exp();
        let least = |excused: bool| {
            let leads = rows
                .iter()
                .filter(|row| !(excused && row.is_bound_by_memory()))
                .map(|row| row.lead());
            leads.reduce(f64::min).map_or("none".to_owned(), |lead| format!("{lead:.2}×"))
        };
        if !rows.is_empty() {
            println!(
                "| {name} | {} | {mean:.2}× | {} | {} |",
                rows.len(),
                least(false),
                least(true)
            );
        }
    };
    let lit = |row: &Row| !row.workload.is_transform();
    line("All lighting", &lit);
    line("Planar Phong", &|row| row.workload == Workload::Phong);
    line("Planar Phong, 2,000 to 600,000 vertices", &|row| {
        row.workload == Workload::Phong && (2000..=600_000).contains(&row.len)
    });
    line("Interleaved to RGBA8", &|row| row.workload == Workload::Interleaved);
    line("Held out", &|row| lit(row) && row.held_out);
    line("Transforms", &|row| !lit(row));

    println!();
    for row in rows.iter().filter(|row| row.len == 1000) {
        if let Some(from_c) = row.best(&[Entry::OursFromC]) {
            println!("- {}: from C it takes {:.3}× as long", row.label, from_c / row.ours());
        }
    }
}

/// One dot per case, at its lead over the fastest rival.
pub fn chart(rows: &[Row], title: &str) -> Result<String, std::fmt::Error> {
    let mut workloads: Vec<_> = rows.iter().map(|row| row.workload).collect();
    workloads.sort_by_key(|&workload| workload as usize);
    workloads.dedup();
    let most = rows.iter().map(Row::lead).fold(1.0, f64::max).ceil();
    let (x, bottom) = (|lead: f64| 100.0 + 580.0 * lead / most, 44 + 28 * workloads.len());

    let mut svg = String::new();
    let size = format!(r#"width="720" height="{}""#, bottom + 30);
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">"#
    )?;
    let title = title.replace('&', "&amp;").replace('<', "&lt;");
    writeln!(
        svg,
        r#"<rect {size} fill="white"/><text x="12" y="22" font-weight="bold">{title}</text>"#
    )?;
    for lead in 0..=most as u32 {
        let (x, color) = (x(lead.into()), if lead == 1 { "black" } else { "lightgray" });
        writeln!(svg, r#"<path d="M{x:.0} 36V{bottom}" stroke="{color}"/>"#)?;
        writeln!(
            svg,
            r#"<text x="{x:.0}" y="{}" text-anchor="middle">{lead}×</text>"#,
            bottom + 18
        )?;
    }
    for (line, &workload) in workloads.iter().enumerate() {
        let y = 54 + 28 * line;
        writeln!(svg, r#"<text x="12" y="{}">{}</text>"#, y + 4, workload.name())?;
        for row in rows.iter().filter(|row| row.workload == workload) {
            writeln!(
                svg,
                r#"<circle cx="{:.0}" cy="{y}" r="6" fill="steelblue" opacity=".5"/>"#,
                x(row.lead())
            )?;
        }
    }
    Ok(svg + "</svg>\n")
}
