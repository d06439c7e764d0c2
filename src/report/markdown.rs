//! Markdown as wrapped terminal text.

use super::terminal::{BOLD, Cell, DIM, PLAIN, Screen};
use crate::text::printable_line;
use anstyle::{AnsiColor, Style};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

const CODE: Style = AnsiColor::Cyan.on_default();

/// Adds `text`, each block after an empty line. An opening heading that repeats `title` is left out.
pub fn render(screen: &mut Screen, text: &str, title: &str, width: usize) {
    let mut writer = Writer {
        screen,
        width,
        title: Some(title),
        text: String::new(),
        looks: Vec::new(),
        styles: Vec::new(),
        margins: Vec::new(),
        numbers: Vec::new(),
        links: Vec::new(),
        rows: Vec::new(),
        wants_gap: true,
    };
    Parser::new_ext(text, Options::ENABLE_TABLES).for_each(|event| writer.take(event));
    writer.end_block();
}

struct Writer<'a> {
    screen: &'a mut Screen,
    width: usize,
    /// Until the first block has ended.
    title: Option<&'a str>,
    /// The block so far, and the style of each of its bytes.
    text: String,
    looks: Vec<Style>,
    styles: Vec<Style>,
    /// What each open item or quotation puts before the next line.
    margins: Vec<String>,
    /// The next number of each open list.
    numbers: Vec<Option<u64>>,
    links: Vec<String>,
    rows: Vec<Vec<Cell>>,
    wants_gap: bool,
}

impl Writer<'_> {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(tag),
            Event::Code(code) => self.add(CODE, &code),
            Event::InlineHtml(tag) if &*tag == "<sup>" => self.add(PLAIN, "^"),
            Event::InlineHtml(tag) if &*tag == "</sup>" => {}
            // What looks like a tag is often a type, as in vector<int>.
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.add(self.style(), &text);
            }
            Event::SoftBreak => self.add(PLAIN, " "),
            Event::HardBreak => self.add(PLAIN, "\n"),
            Event::Rule => {
                self.add(DIM, "───");
                self.end_block();
            }
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { .. } | Tag::Strong => self.styles.push(self.style().bold()),
            Tag::Emphasis => self.styles.push(self.style().italic()),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                self.links.push(dest_url.to_string());
            }
            Tag::List(first) => {
                self.flush(true);
                self.numbers.push(first);
            }
            Tag::Item => self.margins.push(match self.numbers.last_mut() {
                Some(Some(next)) => format!("{}. ", std::mem::replace(next, *next + 1)),
                _ => "• ".into(),
            }),
            Tag::BlockQuote(_) => self.indent("│ "),
            Tag::CodeBlock(_) => self.indent("    "),
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis => drop(self.styles.pop()),
            TagEnd::Heading(_) => {
                self.styles.pop();
                if self
                    .title
                    .take()
                    .is_some_and(|title| title.eq_ignore_ascii_case(&self.text))
                {
                    self.take_text();
                }
                self.end_block();
            }
            TagEnd::Link | TagEnd::Image => {
                if let Some(address) = self.links.pop().filter(|to| !self.text.ends_with(to)) {
                    self.add(DIM, &format!(" ({address})"));
                }
            }
            TagEnd::Item | TagEnd::BlockQuote(_) | TagEnd::CodeBlock => {
                self.flush(tag != TagEnd::CodeBlock);
                self.margins.pop();
                self.wants_gap |= tag != TagEnd::Item;
            }
            TagEnd::List(_) => {
                self.numbers.pop();
                self.wants_gap |= self.numbers.is_empty();
            }
            TagEnd::TableCell => {
                let style = if self.rows.len() == 1 { BOLD } else { PLAIN };
                let text = self.take_text().0;
                if let Some(row) = self.rows.last_mut() {
                    row.push((style, text));
                }
            }
            TagEnd::Table => {
                self.screen
                    .end_line()
                    .table("  ", &std::mem::take(&mut self.rows));
                self.end_block();
            }
            TagEnd::Paragraph | TagEnd::HtmlBlock => self.end_block(),
            _ => {}
        }
    }

    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or(PLAIN)
    }

    fn add(&mut self, style: Style, text: &str) {
        let lines: Vec<_> = text
            .split('\n')
            .map(|line| printable_line(&line.replace('\t', "    ")))
            .collect();
        self.text += &lines.join("\n");
        self.looks.resize(self.text.len(), style);
    }

    fn take_text(&mut self) -> (String, Vec<Style>) {
        (
            std::mem::take(&mut self.text),
            std::mem::take(&mut self.looks),
        )
    }

    fn indent(&mut self, margin: &str) {
        self.flush(true);
        self.margins.push(margin.into());
    }

    fn end_block(&mut self) {
        self.flush(true);
        self.wants_gap = true;
    }

    fn flush(&mut self, wraps: bool) {
        let (text, looks) = self.take_text();
        if text.is_empty() {
            return;
        }
        self.title = None;
        if std::mem::take(&mut self.wants_gap) {
            self.screen.end_line();
        }
        let room = self
            .width
            .saturating_sub(self.margins.concat().chars().count());
        let options = textwrap::Options::new(if wraps { room.max(10) } else { usize::MAX })
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
        let mut at = 0;
        for line in textwrap::wrap(text.trim_end(), options) {
            self.screen.put(DIM, self.margins.concat());
            for margin in self.margins.iter_mut().filter(|margin| *margin != "│ ") {
                *margin = " ".repeat(margin.chars().count());
            }
            at += text[at..].find(&*line).unwrap_or(0);
            for run in looks[at..at + line.len()].chunk_by(|a, b| a == b) {
                self.screen.put(run[0], &text[at..at + run.len()]);
                at += run.len();
            }
            self.screen.end_line();
        }
    }
}
