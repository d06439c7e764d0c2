//! Tests that drive the `judge` binary as its users do.

mod containment;
mod doctor;
mod faults;
mod grade;
mod hostile;
mod measurement;
mod run;
mod verdicts;
mod workspace;
