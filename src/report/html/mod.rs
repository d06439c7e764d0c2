//! `report.html`: one file that works offline.
//!
//! Users' text enters the page only as JSON in inert blocks, and the scripts turn it only into text
//! nodes. Each student's details are a block of their own, which is parsed when it is opened.

mod data;

use crate::class::Results;
use crate::error::{OrFault, Result};
use crate::text::printable;
use serde_json::Value;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("style.css");
const SCRIPT: &str = concat!(
    include_str!("elements.js"),
    include_str!("details.js"),
    include_str!("overview.js")
);

pub fn render(results: &Results) -> Result<String> {
    let mut html = String::new();
    embed(&mut html, "class", data::overview(results))?;
    for (index, student) in results.students.iter().enumerate() {
        embed(
            &mut html,
            &format!("student-{index}"),
            data::details(student),
        )?;
    }
    // No text can hold its own digest, so no user's text can hold the nonce.
    let nonce = blake3::hash(html.as_bytes()).to_hex();
    let page = PAGE
        .replace("{{nonce}}", &nonce)
        .replace("{{style}}", STYLE)
        .replace("{{script}}", SCRIPT);
    let (before, after) = page.split_once("{{data}}").unwrap_or((&page, ""));
    html.insert_str(0, before);
    html.push_str(after);
    Ok(html)
}

fn embed(html: &mut String, id: &str, mut value: Value) -> Result<()> {
    spell_out(&mut value);
    let json = serde_json::to_string(&value).or_fault("cannot write the report's data")?;
    // Without a `<`, nothing can end the block or open a comment in it.
    let json = json.replace('<', "\\u003c");
    html.extend([
        "<script type=\"application/json\" id=\"",
        id,
        "\">",
        &json,
        "</script>\n",
    ]);
    Ok(())
}

/// Control characters are invisible in a browser, or reorder the line.
fn spell_out(value: &mut Value) {
    match value {
        Value::String(text) => *text = printable(text),
        Value::Array(items) => items.iter_mut().for_each(spell_out),
        Value::Object(fields) => fields.values_mut().for_each(spell_out),
        _ => {}
    }
}
