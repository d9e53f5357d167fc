//! A race's table, and its summary.

/// The columns of a table.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Entry {
    Ours,
    OursFromC,
    Ispc,
    Gcc,
    /// The plain loop that an engine has, in C or with glam.
    Scalar,
    /// Only reads and writes the same bytes.
    Copy,
}

impl Entry {
    /// How many times our bound it may be from the reference. Rivals skip our care for edge cases
    /// and work in world space, so they get some room.
    pub fn slack(self) -> f64 {
        if matches!(self, Self::Ours | Self::OursFromC) { 1.0 } else { 5.0 }
    }
}

pub struct Row<Kind> {
    pub label: String,
    pub len: usize,
    /// Nanoseconds per vertex, for each build.
    pub times: Vec<(Entry, f64)>,
    pub kind: Kind,
}

impl<Kind> Row<Kind> {
    fn best(&self, entries: &[Entry]) -> Option<f64> {
        self.times
            .iter()
            .filter(|time| entries.contains(&time.0))
            .map(|time| time.1)
            .reduce(f64::min)
    }

    /// How many times faster one of ours is than the fastest rival.
    fn lead(&self, ours: Entry) -> Option<f64> {
        Some(self.best(&[Entry::Ispc, Entry::Gcc, Entry::Scalar])? / self.best(&[ours])?)
    }

    fn is_bound_by_memory(&self) -> bool {
        self.best(&[Entry::Copy])
            .zip(self.best(&[Entry::Ours]))
            .is_some_and(|(copy, ours)| ours <= 1.15 * copy)
    }

    pub fn print(&self, extra: Option<Entry>) {
        let entries = [Entry::Ours, Entry::OursFromC, Entry::Ispc, Entry::Gcc]
            .into_iter()
            .chain(extra)
            .chain([Entry::Copy]);
        let cells = Vec::from_iter(entries.map(|entry| cell(self.best(&[entry]), "")));
        println!(
            "| {} | {} | {} |",
            self.label,
            cells.join(" | "),
            cell(self.lead(Entry::Ours), "×")
        );
    }
}

fn cell(value: Option<f64>, unit: &str) -> String {
    value.map_or("none".to_owned(), |value| format!("{value:.2}{unit}"))
}

fn geometric_mean(ratios: Option<Vec<f64>>) -> String {
    cell(
        ratios.map(|ratios| {
            (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
        }),
        "×",
    )
}

/// `scalar` names the column of the scalar loop, or is empty if there is none.
pub fn print_header(scalar: &str) {
    let columns = ["Ours", "From C", "ISPC", "gcc", scalar, "Copy", "Lead"];
    let columns = Vec::from_iter(columns.into_iter().filter(|name| !name.is_empty()));
    println!(
        "\n| Vertices: case | {} |\n|---|{}",
        columns.join(" | "),
        "--:|".repeat(columns.len())
    );
}

/// A name, and the rows that go by it.
pub type Group<'a, Kind> = (&'a str, &'a dyn Fn(&Row<Kind>) -> bool);

pub fn print_summary<Kind>(rows: &[Row<Kind>], groups: &[Group<'_, Kind>]) {
    println!(
        "\n| Cases | Count | Mean lead | From C | Least | Least not bound by memory | C over Rust | Most |\n|---|--:|--:|--:|--:|--:|--:|--:|"
    );
    for (name, wanted) in groups {
        let rows: Vec<_> = rows.iter().filter(|row| wanted(row)).collect();
        let mean = |ours| geometric_mean(rows.iter().map(|row| row.lead(ours)).collect());
        let least = |excused: bool| {
            let counted = rows.iter().filter(|row| !(excused && row.is_bound_by_memory()));
            cell(counted.filter_map(|row| row.lead(Entry::Ours)).reduce(f64::min), "×")
        };
        let from_c: Option<Vec<f64>> = rows
            .iter()
            .map(|row| Some(row.best(&[Entry::OursFromC])? / row.best(&[Entry::Ours])?))
            .collect();
        if !rows.is_empty() {
            println!(
                "| {name} | {} | {} | {} | {} | {} | {} | {} |",
                rows.len(),
                mean(Entry::Ours),
                mean(Entry::OursFromC),
                least(false),
                least(true),
                geometric_mean(from_c.clone()),
                cell(from_c.into_iter().flatten().reduce(f64::max), "×"),
            );
        }
    }
}
