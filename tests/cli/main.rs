//! Tests that drive the `judge` binary as its users do.

mod authoring;
mod browser;
mod containment;
mod deploy;
mod doctor;
mod explain;
mod faults;
mod feedback;
mod grade;
mod gradebook;
mod hostile;
mod intake;
mod kattis;
mod library;
mod measurement;
mod overrides;
mod own_problems;
mod practice;
mod profile;
mod regrade;
mod report;
mod run;
mod shrink;
mod verdicts;
mod workspace;
