//! Results go to standard output; progress, warnings and errors to standard error.

use crate::error::{OrFault, Result};
use crate::report::terminal::{BAD, PLAIN, Screen, WARNING};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};

/// Colour is dropped for a pipe, and under `NO_COLOR`.
pub fn print(screen: &Screen) -> Result<()> {
    write(anstream::stdout(), &screen.to_string())
}

pub fn print_page(html: &str) -> Result<()> {
    write(std::io::stdout(), html)
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    write(std::io::stdout(), &json(value)?)
}

pub fn print_json_line(value: &impl Serialize) -> Result<()> {
    // A JSON string holds no raw line break, so this removes only layout.
    let line: String = json(value)?.lines().map(str::trim_ascii_start).collect();
    print_verbatim(&(line + "\n"))
}

/// For text that a program will read.
pub fn print_verbatim(text: &str) -> Result<()> {
    write(std::io::stdout(), text)
}

/// The columns to fill with prose.
pub fn width() -> usize {
    let asked = std::env::var("COLUMNS")
        .ok()
        .and_then(|columns| columns.parse().ok());
    let measured = rustix::termios::tcgetwinsize(std::io::stdout()).ok();
    asked
        .or(measured.map(|size| usize::from(size.ws_col)))
        .filter(|&columns| columns > 0)
        .map_or(80, |columns| columns.min(100))
}

pub fn json(value: &impl Serialize) -> Result<String> {
    let text = serde_json::to_string_pretty(value).or_fault("cannot write JSON")?;
    // JSON allows the upper control characters raw, but a terminal acts on them.
    let mut safe = String::with_capacity(text.len() + 1);
    for c in text.chars() {
        if c.is_control() && c != '\n' {
            safe.push_str(&format!("\\u{:04x}", c as u32))
        } else {
            safe.push(c)
        }
    }
    Ok(safe + "\n")
}

fn write(mut stream: impl Write, text: &str) -> Result<()> {
    match stream
        .write_all(text.as_bytes())
        .and_then(|()| stream.flush())
    {
        // The reader, such as `head`, has all that it wants.
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.or_fault("cannot write to standard output"),
    }
}

pub fn note(text: impl Display) {
    tell(Screen::default().lines("", PLAIN, &text.to_string()));
}

pub fn warn(text: impl Display) {
    tell(
        Screen::default()
            .put(WARNING.bold(), "warning: ")
            .lines("", PLAIN, &text.to_string()),
    );
}

pub fn error(text: impl Display) {
    let text = text.to_string();
    tell(Screen::default().put(BAD.bold(), "error: ").lines(
        "",
        PLAIN,
        text.strip_prefix("error: ").unwrap_or(&text),
    ));
}

fn tell(screen: &Screen) {
    let _ = write(anstream::stderr(), &screen.to_string());
}

/// A bar in a terminal. In a log, a line for each tenth of the work.
pub struct Progress {
    bar: ProgressBar,
    what: &'static str,
}

impl Progress {
    pub fn new(what: &'static str, total: usize) -> Self {
        let style = ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}  {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(total as u64)
            .with_style(style)
            .with_message(what);
        if std::io::stderr().is_terminal() {
            bar.enable_steady_tick(std::time::Duration::from_millis(500));
        }
        Self { bar, what }
    }

    /// A live count with no end, shown only in a terminal.
    pub fn counter(what: &'static str) -> Self {
        let style = ProgressStyle::with_template("{pos} {msg}  {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        Self {
            bar: ProgressBar::no_length()
                .with_style(style)
                .with_message(what),
            what,
        }
    }

    pub fn step(&self) {
        self.bar.inc(1);
        let (done, total) = (
            self.bar.position(),
            self.bar.length().unwrap_or(u64::MAX).max(1),
        );
        if self.bar.is_hidden() && done * 10 / total > (done - 1) * 10 / total {
            note(format_args!("{} {done}/{total}", self.what));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
