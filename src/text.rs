//! Users' text: decoding files as people save them, and showing text without letting it act.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use regex::Regex;

/// Decodes UTF-8, UTF-16 or a legacy encoding. Line ends become `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let (text, _) = encoding_of(bytes).decode_with_bom_removal(bytes);
    // DOS editors end a file with Ctrl-Z.
    let text = text.trim_end_matches('\u{1a}');
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// One of our own regular expressions. A user's may be invalid, so it needs `Regex::new`.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    // UTF-16 without a mark: mostly-ASCII text leaves a zero in every other byte.
    let head = &bytes[..bytes.len().min(4096)];
    let zeros = |from| {
        head.iter()
            .skip(from)
            .step_by(2)
            .filter(|&&byte| byte == 0)
            .count()
    };
    match (zeros(0), zeros(1)) {
        (even, odd) if odd > head.len() / 4 && even < odd / 4 => UTF_16LE,
        (even, odd) if even > head.len() / 4 && odd < even / 4 => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(None, Utf8Detection::Deny)
        }
    }
}

/// Spells out the characters that would steer a terminal or reorder a line. Newlines and tabs stay.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\t' => shown.push(c),
            '\r' => shown.push_str("\\r"),
            _ if c.is_control() => shown.push_str(&format!("\\x{:02x}", c as u32)),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' => {
                shown.extend(c.escape_unicode());
            }
            _ => shown.push(c),
        }
    }
    shown
}

/// Like [`printable`], for a name or a cell, which must also stay on its line.
pub fn printable_line(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', "\\t")
}

/// Keeps a spreadsheet from taking a user's text for a formula.
pub fn spreadsheet_text(text: &str) -> String {
    let text = printable_line(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text
    }
}

/// A list for a message, cut short after ten names.
pub fn first_few(names: &[String]) -> String {
    match names.split_at_checked(10) {
        Some((first, rest)) if !rest.is_empty() => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

/// A name without its case, spaces and punctuation, for comparing.
pub fn folded(name: &str) -> String {
    name.to_lowercase()
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect()
}

/// Quotes a word, if it needs it, so that a shell takes it as it is.
pub fn shell_word(word: &str) -> String {
    if !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_alphanumeric() || "-_./".contains(c))
    {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        for (encoding, text) in [
            (encoding_rs::GBK, "// 动态规划：先手是否能够获胜\nint x;\n"),
            (
                encoding_rs::SHIFT_JIS,
                "// 動的計画法で勝者を予測する表\nint x;\n",
            ),
            (
                encoding_rs::WINDOWS_1252,
                "// première élève, déjà joué\nint x;\n",
            ),
            (UTF_8, "// ход\nint x;\n"),
        ] {
            let windows = text.replace('\n', "\r\n");
            assert_eq!(decode(&encoding.encode(&windows).0), text);
            for mark in ["", "\u{feff}"] {
                let marked = format!("{mark}{windows}int y = 0;");
                let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
                for bytes in [&little, &big, marked.as_bytes()] {
                    assert_eq!(decode(bytes), format!("{text}int y = 0;"));
                }
            }
        }
    }

    #[test]
    fn control_characters_are_spelt_out() {
        assert_eq!(
            printable("a\u{1b}[2J\r\u{9b}\u{202e}é\n"),
            "a\\x1b[2J\\r\\x9b\\u{202e}é\n"
        );
        assert_eq!(printable_line("a\nb"), "a\\nb");
    }
}
