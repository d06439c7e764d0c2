//! Failures that are not a submission's. A student's failure is a [`Verdict`](crate::verdict::Verdict).

use std::fmt::{self, Display};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// Bad input or usage (exit code 2). The text names the file, the place and the next step.
    Input(String),
    /// The judge, the problem or the machine failed (`JE`, exit code 3).
    Judge(String),
    /// A toolchain is not installed. The text says what to install.
    MissingToolchain(String),
}

impl Error {
    /// Bad input: what is wrong and where, then what to do about it.
    pub fn input(cause: impl Display, next_step: impl Display) -> Self {
        Self::Input(format!("{cause}\nhelp: {next_step}"))
    }

    pub fn judge(cause: impl Display) -> Self {
        Self::Judge(cause.to_string())
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Input(text) | Self::Judge(text) | Self::MissingToolchain(text)) = self;
        f.write_str(text)
    }
}

impl std::error::Error for Error {}

/// Turns a lower-level failure into a fault of the judge.
pub trait OrFault<T> {
    /// `what` says what could not be done, such as "cannot start the sandbox".
    fn or_fault(self, what: impl Display) -> Result<T>;
}

impl<T, E: Display> OrFault<T> for Result<T, E> {
    fn or_fault(self, what: impl Display) -> Result<T> {
        self.map_err(|cause| Error::Judge(format!("{what}: {cause}")))
    }
}
