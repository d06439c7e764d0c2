//! A statement's Markdown as HTML that can do nothing but show text, with formulas as MathML.
//!
//! A statement may come from a package that the teacher downloaded, so its author is not trusted.

use crate::text::pattern;
use math_core::{LatexToMathML, MathDisplay};
use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};
use regex::Regex;
use std::sync::LazyLock;

/// Tags that Markdown cannot express. Any other is text, such as the `<int>` of `vector<int>`.
const PLAIN_TAGS: [&str; 10] = [
    "sup", "sub", "br", "b", "i", "em", "strong", "code", "kbd", "var",
];
const LINK_SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];
/// In bytes. The converter recurses, so a longer formula is shown as it is written.
const LONGEST_FORMULA: usize = 2000;
/// Enough for a formula of that length that is nothing but opening braces.
const STACK: usize = 64 << 20;

/// An opening heading that repeats `title` is left out, since the page has its own.
pub fn html(markdown: &str, title: &str) -> String {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK);
        let converted = thread.spawn_scoped(scope, || convert(markdown, title));
        converted.ok().and_then(|thread| thread.join().ok())
    })
    .unwrap_or_else(|| write([Event::Text(markdown.into())]))
}

fn convert(markdown: &str, title: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH;
    let events: Vec<_> = Parser::new_ext(markdown, options).collect();
    let body = match &events[..] {
        [
            Event::Start(Tag::Heading { .. }),
            Event::Text(text),
            Event::End(TagEnd::Heading(_)),
            rest @ ..,
        ] if text.trim().eq_ignore_ascii_case(title) => rest,
        all => all,
    };
    // Whether each open link or image is kept. One that is not leaves its text behind.
    let mut kept = Vec::new();
    // A block of HTML comes one line at a time.
    let mut in_comment = false;
    write(body.iter().cloned().filter_map(|event| match &event {
        Event::Html(text) | Event::InlineHtml(text) if in_comment || text.starts_with("<!--") => {
            let rest = text.split_once("-->").map(|(_, rest)| rest.to_owned());
            in_comment = rest.is_none();
            Some(Event::Text(rest?.into()))
        }
        Event::Start(tag @ (Tag::Link { .. } | Tag::Image { .. })) => {
            kept.push(has_safe_target(tag));
            has_safe_target(tag).then_some(event)
        }
        Event::End(TagEnd::Link | TagEnd::Image) => kept.pop()?.then_some(event),
        _ => Some(made_safe(event)),
    }))
}

fn write<'a>(events: impl IntoIterator<Item = Event<'a>>) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    // The content policy forbids `style` attributes, which align cells. The page applies these.
    let style = pattern(r#"(<[^<>]*) style=""#);
    style.replace_all(&html, r#"$1 data-style=""#).into_owned()
}

/// The site works offline, so an image must be in the statement itself.
fn has_safe_target(tag: &Tag) -> bool {
    match tag {
        Tag::Link {
            link_type: LinkType::Email,
            ..
        } => true,
        Tag::Link { dest_url, .. } => LINK_SCHEMES.iter().any(|start| dest_url.starts_with(start)),
        Tag::Image { dest_url, .. } => dest_url.starts_with("data:image/"),
        _ => false,
    }
}

fn made_safe(event: Event) -> Event {
    match event {
        Event::InlineHtml(tag) if is_plain(&tag) => Event::InlineHtml(tag),
        Event::InlineHtml(text) | Event::Html(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::InlineMath(latex) => formula(&latex, MathDisplay::Inline),
        Event::DisplayMath(latex) => formula(&latex, MathDisplay::Block),
        Event::Start(Tag::Heading { level, .. }) => Event::Start(Tag::Heading {
            level: level.max(HeadingLevel::H2),
            id: None,
            classes: Vec::new(),
            attrs: Vec::new(),
        }),
        Event::End(TagEnd::Heading(level)) => {
            Event::End(TagEnd::Heading(level.max(HeadingLevel::H2)))
        }
        other => other,
    }
}

fn is_plain(tag: &str) -> bool {
    PLAIN_TAGS.contains(&tag.trim_matches(['<', '>', '/', ' ']))
}

/// A formula that cannot be converted is shown as code.
fn formula(latex: &str, display: MathDisplay) -> Event<'static> {
    let converted = (latex.len() <= LONGEST_FORMULA)
        .then(|| LatexToMathML::default().convert_with_local_state(latex, display));
    match converted {
        Some(Ok(result)) if is_only_mathml(&result.mathml) => {
            Event::InlineHtml(result.mathml.into())
        }
        _ => Event::Code(latex.to_owned().into()),
    }
}

/// The converter makes links, and copies some arguments unescaped, as that of `\operatorname`.
fn is_only_mathml(markup: &str) -> bool {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        let name = "math|m(?:[inos]|text|space|row|frac|sqrt|root|style|padded|phantom|enclose|sub|sup|subsup|under|over|underover|multiscripts|prescripts|table|tr|td)";
        let attribute = "display|displaystyle|scriptlevel|mathvariant|[lr]space|stretchy|symmetric|movablelimits|largeop|form|accent|accentunder|minsize|maxsize|linethickness|width|height|depth|voffset|notation|columnspan|class|style";
        pattern(&format!(
            r#"</?(?:{name})(?: (?:{attribute})="[^"<>]*")* ?/?>"#
        ))
    });
    !TAG.replace_all(markup, " ").contains('<')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(markdown: &str) -> String {
        html(markdown, "Two Sum").trim_end().to_owned()
    }

    #[test]
    fn the_title_is_not_repeated_and_headings_stand_below_it() {
        assert_eq!(shown("# Two sum\n# Input"), "<h2>Input</h2>");
    }

    #[test]
    fn formulas_become_mathml_and_prices_stay() {
        let inline = shown("$n \\le 10^5$");
        assert!(
            inline.contains("<mo>≤</mo><msup><mn>10</mn><mn>5</mn></msup>"),
            "{inline}"
        );
        assert!(shown("$$\\sum_i a_i$$").contains("<math display=\"block\">"));
        for latex in [
            r"a < b, \operatorname{lcm}(a, b) \bmod \sqrt[3]{x_i^2}",
            r"\left\lfloor \frac{n}{2} \right\rfloor \quad \binom{n}{k} \hat{x} \lim_{n} \big(",
            r"\begin{cases} 1 & \text{if } n = 0 \\ \mathrm{f}(n) & \overline{ab} \end{cases}",
        ] {
            assert!(shown(&format!("${latex}$")).contains("<math"), "{latex}");
        }
        assert_eq!(shown("It costs $5 or $6."), "<p>It costs $5 or $6.</p>");
        assert_eq!(shown("$\\nosuch<b$"), "<p><code>\\nosuch&lt;b</code></p>");
    }

    #[test]
    fn deep_formulas_do_not_overflow_the_stack() {
        for depth in [LONGEST_FORMULA / 2 - 1, 100_000] {
            let deep = format!("${}x{}$", "{".repeat(depth), "}".repeat(depth));
            assert!(shown(&deep).contains('x'));
        }
    }

    #[test]
    fn markup_that_could_act_stays_text() {
        assert_eq!(
            shown("10<sup>9</sup> vector<int> <b onclick=x> [a](javascript:b) ![c](http://d/e)"),
            "<p>10<sup>9</sup> vector&lt;int&gt; &lt;b onclick=x&gt; a c</p>"
        );
        for markdown in [
            "<script>alert(1)</script>",
            "$\\text{<script>alert(1)</script>}$",
            "$\\operatorname{<script>}$",
            "```\"><script>\nx\n```",
        ] {
            assert!(!shown(markdown).contains("<script"), "{}", shown(markdown));
        }
        assert!(!shown("$\\href{javascript:a}{b}$").contains("<a"));
        assert_eq!(
            shown("[a](https://example.org)"),
            "<p><a href=\"https://example.org\">a</a></p>"
        );
    }

    #[test]
    fn an_author_s_comments_are_not_shown() {
        let page = shown("a <!-- b --> c\n\n<!--\nuse a heap\n-->\n\nd");
        assert!(
            !page.contains('b') && !page.contains("heap") && page.contains('d'),
            "{page}"
        );
    }

    #[test]
    fn no_style_attribute_is_left() {
        let table = shown("| a style=\"b\" |\n|--:|\n| 1 |");
        assert!(
            table.contains("<th data-style=\"text-align: right\">a style=\"b\""),
            "{table}"
        );
    }
}
