//! A Gradescope autograder: its archive, and the results that it reports.

use super::feedback;
use crate::error::{OrFault, Result};
use crate::judge::Judgement;
use crate::problem::{self, Problem};
use crate::verdict::Verdict;
use serde_json::{Value, json};
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

/// The file, beside the problem's folder, that holds the seed and the problem's slug.
pub const SETTINGS: &str = "settings.json";

/// The zip to upload. It holds this very binary.
pub fn archive(problem: &Problem, seed: u64) -> Result<Vec<u8>> {
    const WHAT: &str = "cannot make the autograder";
    let mut files = vec![
        (
            "setup.sh".to_owned(),
            0o755,
            include_bytes!("setup.sh").to_vec(),
        ),
        (
            "run_autograder".to_owned(),
            0o755,
            include_bytes!("run_autograder").to_vec(),
        ),
        (
            "judge".to_owned(),
            0o755,
            std::fs::read("/proc/self/exe").or_fault(WHAT)?,
        ),
        (
            format!("secret/{SETTINGS}"),
            0o600,
            json!([problem.slug, seed]).to_string().into_bytes(),
        ),
    ];
    files.extend(
        problem::files(problem)?
            .into_iter()
            .map(|(name, bytes)| (format!("secret/{}/{name}", problem.slug), 0o600, bytes)),
    );
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, mode, bytes) in files {
        zip.start_file(
            name,
            SimpleFileOptions::default()
                .unix_permissions(mode)
                .compression_level(Some(1)),
        )
        .or_fault(WHAT)?;
        zip.write_all(&bytes).or_fault(WHAT)?;
    }
    Ok(zip.finish().or_fault(WHAT)?.into_inner())
}

/// `notes` are about files that were not used. All output is marked as text, never HTML.
pub fn results(judgement: Option<&Judgement>, notes: &[String], seconds: u64) -> Value {
    let summary = judgement.map_or(
        "No source file for this problem was found, so nothing was judged.".into(),
        feedback::submission,
    );
    let output: Vec<String> = [summary]
        .into_iter()
        .chain(notes.iter().map(|note| crate::text::printable(note)))
        .collect();
    let groups = judgement.iter().flat_map(|judgement| &judgement.groups);
    let tests = (1..).zip(groups).map(|(number, group): (u32, _)| {
        json!({
            "name": group.name,
            "number": number.to_string(),
            "score": group.score,
            "max_score": group.max_score,
            "status": if group.verdict == Verdict::Accepted { "passed" } else { "failed" },
            "output": group.verdict.meaning(),
            "output_format": "text",
            "visibility": "visible",
        })
    });
    json!({
        "score": judgement.and_then(|judgement| judgement.score).unwrap_or_default(),
        "execution_time": seconds,
        "output": output.join("\n"),
        "output_format": "text",
        "test_output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": tests.collect::<Vec<_>>(),
    })
}
