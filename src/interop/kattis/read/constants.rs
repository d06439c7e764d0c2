//! A package's `constants`, which stand as `{{name}}` in its programs, settings and statements.

use super::yaml::Table;
use crate::error::Result;
use crate::problem::Code;
use crate::text::pattern;
use regex::{Captures, Regex};
use std::collections::HashMap;
use std::sync::LazyLock;

/// The text of each `name` and `name.variant`.
pub struct Constants(HashMap<String, String>);

impl Constants {
    pub fn read(settings: &Table) -> Result<Self> {
        let (table, mut texts) = (settings.table("constants")?, HashMap::new());
        for name in table.keys() {
            let value = match table.table(name) {
                Ok(variants) => {
                    for variant in variants.keys() {
                        let text = variants.text(variant)?.unwrap_or_default();
                        texts.insert(format!("{name}.{variant}"), text);
                    }
                    let value = variants.text("value")?;
                    value.ok_or_else(|| variants.refuse("a constant without a `value`"))?
                }
                Err(_) => table.text(name)?.unwrap_or_default(),
            };
            texts.insert(format!("{name}.value"), value.clone());
            texts.insert(name.to_owned(), value);
        }
        Ok(Self(texts))
    }

    /// A name that is no constant stays as it is: `{{x}}` may be code.
    pub fn fill(&self, text: &str) -> String {
        static USE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{([\w.]+)\}\}"));
        self.replace(&USE, text)
    }

    pub fn fill_latex(&self, text: &str) -> String {
        static USE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\constant\{([\w.]+)\}"));
        self.replace(&USE, text)
    }

    pub fn fill_code(&self, mut code: Code) -> Code {
        for (_, text) in &mut code.files {
            *text = self.fill(text);
        }
        code
    }

    fn replace(&self, pattern: &Regex, text: &str) -> String {
        let value = |found: &Captures| match self.0.get(&found[1]) {
            Some(value) => value.clone(),
            None => found[0].to_owned(),
        };
        pattern.replace_all(text, value).into_owned()
    }
}
