//! The lines, words and numbers of OBJ, MTL, PLY and STL. They stay bytes, since names in those
//! files are in whatever encoding their author's machine had.

use std::borrow::Cow;
use std::str::FromStr;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};

/// Without its byte-order mark, and as UTF-8 if that mark names another encoding.
pub fn unmarked(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        None => bytes.into(),
        Some((encoding, mark)) if encoding == UTF_8 => bytes[mark..].into(),
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
    }
}

/// The lines that are not blank, trimmed, each with its number. Any system's line ends will do.
pub fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let lines = text.lines().flat_map(|line| line.split_str("\r"));
    (1..).zip(lines.map(<[u8]>::trim_ascii)).filter(|line| !line.1.is_empty())
}

/// The first word, and all that follows it.
pub fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) =
        text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}

/// The words before any `#`.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text[..text.find_byte(b'#').unwrap_or(text.len())]
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}

pub fn parse<T: FromStr>(word: &[u8]) -> Option<T> {
    str::from_utf8(word).ok()?.parse().ok()
}

/// One that is finite as an f32 too.
pub fn number(word: &[u8]) -> Option<f64> {
    parse(word).filter(|&number: &f64| (number as f32).is_finite())
}

/// Up to `N` numbers, and how many there are. `None` if one of those words is not a number.
pub fn numbers<const N: usize>(text: &[u8]) -> Option<([f64; N], usize)> {
    let (mut numbers, mut count) = ([0.0; N], 0);
    for (slot, word) in numbers.iter_mut().zip(words(text)) {
        (*slot, count) = (number(word)?, count + 1);
    }
    Some((numbers, count))
}

/// A file's name without any comment after it. A `#` before its extension is part of the name.
pub fn file_name(text: &[u8]) -> &[u8] {
    let dot = text.find_byte(b'.').unwrap_or(text.len());
    let comment =
        text[dot..].windows(2).position(|pair| pair[0].is_ascii_whitespace() && pair[1] == b'#');
    let name = comment.map_or(text, |at| text[..dot + at].trim_ascii());
    name.strip_prefix(b"\"").and_then(|name| name.strip_suffix(b"\"")).unwrap_or(name)
}
