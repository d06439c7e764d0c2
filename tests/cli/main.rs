//! Tests that drive the `judge` binary as its users do.

mod browser;
mod containment;
mod feedback;
mod report;
mod doctor;
mod faults;
mod grade;
mod hostile;
mod measurement;
mod run;
mod verdicts;
mod workspace;
