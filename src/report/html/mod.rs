//! `report.html`: one file that works offline.
//!
//! Users' text enters the page only as JSON in inert blocks, and the scripts turn it only into text
//! nodes. Each student's details are a block of their own, which is parsed when it is opened.

mod data;

use crate::class::Results;
use crate::error::{OrFault, Result};
use crate::text::printable;
use serde_json::Value;

const SCRIPT: &str = concat!(
    include_str!("class.js"),
    include_str!("details.js"),
    include_str!("overview.js")
);

pub fn render(results: &Results) -> Result<String> {
    let students = results.students.iter().enumerate();
    let details =
        students.map(|(index, student)| (format!("student-{index}"), data::details(student)));
    let overview = ("class".to_owned(), data::overview(results));
    assemble(
        include_str!("page.html"),
        SCRIPT,
        std::iter::once(overview).chain(details),
    )
}

/// Fills a page's template with the shared style and elements, its script, and its data by id.
pub(super) fn assemble(
    template: &str,
    script: &str,
    blocks: impl IntoIterator<Item = (String, Value)>,
) -> Result<String> {
    let mut html = String::new();
    for (id, value) in blocks {
        embed(&mut html, &id, value)?;
    }
    // No text can hold its own digest, so no user's text can hold the nonce.
    let nonce = blake3::hash(html.as_bytes()).to_hex();
    let page = template
        .replace("{{policy}}", include_str!("policy.html").trim_end())
        .replace("{{nonce}}", &nonce)
        .replace("{{style}}", include_str!("style.css"))
        .replace(
            "{{script}}",
            &[include_str!("elements.js"), script].concat(),
        );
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
