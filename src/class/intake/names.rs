//! File names: their parts, their words, and the problem that one is named after.

use crate::problem::Problem;

pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A path's last part, as its stem and its extension.
pub fn split_extension(path: &str) -> (&str, &str) {
    let name = base_name(path);
    name.rsplit_once('.').unwrap_or((name, ""))
}

pub fn stem(path: &str) -> &str {
    split_extension(path).0
}

pub fn is_zip(path: &str) -> bool {
    split_extension(path).1.eq_ignore_ascii_case("zip")
}

/// Letters and digits alone, in lower case.
pub fn squash(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// `StoneGame_v2` is `stone`, `game`, `v`, `2`.
pub fn words(name: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for c in name.chars() {
        if c.is_alphanumeric() {
            let goes_on = last.is_alphanumeric()
                && last.is_numeric() == c.is_numeric()
                && !(last.is_lowercase() && c.is_uppercase());
            match words.last_mut().filter(|_| goes_on) {
                Some(word) => word.extend(c.to_lowercase()),
                None => words.push(c.to_lowercase().collect()),
            }
        }
        last = c;
    }
    words
}

/// What a name says of the problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Naming {
    /// An index into the problems; `None` for a known problem that is not among them.
    pub problem: Option<usize>,
    /// The name says nothing else.
    pub exact: bool,
}

/// Squashed names with their problems, the most telling first.
pub struct Names(Vec<(String, Option<usize>)>);

impl Names {
    /// `known` slugs keep `stone-game-margin.py` from being taken for `stone-game`.
    pub fn new(problems: &[Problem], known: &[String]) -> Self {
        let numbered = || problems.iter().zip((0..).map(Some));
        let mut keys: Vec<_> = numbered()
            .map(|(problem, index)| (squash(&problem.slug), index))
            .collect();
        let others: Vec<_> = numbered()
            .flat_map(|(problem, index)| {
                let function = problem.function.iter().map(|function| &function.name);
                function
                    .chain([&problem.title])
                    .map(move |name| (squash(name), index))
            })
            .collect();
        // `solve` or `solution` is what anything may be called.
        let tells = |(key, index): &&(String, Option<usize>)| {
            !["solve", "solution", "main"].contains(&key.as_str())
                && others
                    .iter()
                    .all(|(other, owner)| other != key || owner == index)
        };
        keys.extend(others.iter().filter(tells).cloned());
        keys.extend(known.iter().map(|slug| (squash(slug), None)));
        keys.retain(|(key, _)| !key.is_empty());
        keys.sort_by_key(|(key, _)| std::cmp::Reverse(key.len()));
        Self(keys)
    }

    /// The problem with the longest name that is a run of whole words in `name`.
    pub fn find(&self, name: &str) -> Option<Naming> {
        let words = words(name);
        let joined = words.concat();
        let mut edges = vec![0];
        for word in &words {
            edges.push(edges[edges.len() - 1] + word.len());
        }
        let is_edge = |at: usize| edges.binary_search(&at).is_ok();
        // A name as short as `a` is a word of too many other names.
        let holds = |key: &str| {
            key == joined
                || (key.len() > 2
                    && joined
                        .match_indices(key)
                        .any(|(at, _)| is_edge(at) && is_edge(at + key.len())))
        };
        let (key, problem) = self.0.iter().find(|(key, _)| holds(key))?;
        Some(Naming {
            problem: *problem,
            exact: *key == joined,
        })
    }
}
