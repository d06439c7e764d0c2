//! What the description of a problem says about its inputs and answers, beyond the constraints.

use super::pattern::{compile, pattern};
use super::scope::{Fact, Place, Property, Scope, Variable};
use super::sum::Sum;
use super::{formula, interface::leaves};
use crate::problem::{Type, Value};
use regex::Regex;
use serde_json::Value as Json;

fn sentences(description: &str) -> impl Iterator<Item = &str> {
    let parts = pattern!(r"\.\s+|\n").split(description);
    parts.map(str::trim).filter(|sentence| !sentence.is_empty())
}

/// The first sentence that matches, without its full stop.
fn sentence_with<'a>(pattern: &Regex, text: &'a str) -> Option<&'a str> {
    let found = sentences(text).find(|sentence| pattern.is_match(sentence));
    found.map(|sentence| sentence.trim_end_matches('.'))
}

/// The names in `edges[i] = [ai, bi]`.
pub fn field_names(text: &str, input: &Variable) -> Option<Vec<String>> {
    let index = if input.parameter.ty.depth() == 2 {
        r"\[\w\]"
    } else {
        ""
    };
    let name = regex::escape(&input.parameter.name);
    let written = compile(&format!(
        r"\b{name}{index} *(?:==?|is) *[\[(]([^\])\n]+)[\])]"
    ));
    let names: Vec<String> = written.captures(text)?[1]
        .split(',')
        .map(|name| name.trim().to_owned())
        .collect();
    let is_sound = |(nth, name): (usize, &String)| {
        pattern!(r"^[A-Za-z]\w{0,40}$").is_match(name) && !names[..nth].contains(name)
    };
    (input.could_have(names.len()) && names.iter().enumerate().all(is_sound)).then_some(names)
}

/// Sizes that are given in passing, such as "an m x n grid", written as constraints.
pub fn sizes(description: &str, scope: &Scope) -> Vec<String> {
    let mut lines = Vec::new();
    for sentence in sentences(description) {
        let inputs_in = |text: &str, levels: usize| -> Vec<String> {
            let names = pattern!(r"\w+")
                .find_iter(text)
                .map(|word| word.as_str().to_owned());
            let is_large = |place: Place| {
                place.field.is_none() && scope.inputs[place.input].levels() >= levels
            };
            names
                .filter(|name| scope.place(name).is_some_and(is_large))
                .collect()
        };
        if let Some(found) =
            pattern!(r"\b([A-Za-z]+) ?[x*] ?([a-z])\b|\b(rows?) x (cols?)\b").captures(sentence)
        {
            let sides: Vec<_> = found
                .iter()
                .skip(1)
                .flatten()
                .map(|side| side.as_str())
                .collect();
            for name in inputs_in(sentence, 2)
                .into_iter()
                .take(1)
                .filter(|_| sides[0].len() == 1 || found.get(3).is_some())
            {
                lines.push(format!("{} == {name}.length", sides[0]));
                lines.push(format!("{} == {name}[i].length", sides[1]));
            }
        }
        if let Some(found) =
            pattern!(r"(\w+) and (\w+),? of (?:lengths?|sizes?) (\w) and (\w)\b").captures(sentence)
        {
            lines
                .extend([1, 2].map(|nth| format!("{} == {}.length", &found[nth + 2], &found[nth])));
            continue;
        }
        let sized = pattern!(
            r"((?:\w+(?:,|,? and) )*\w+),? (?:both |each |all )?(?:of|with) (?:the same |equal )?(?:length|size) (\w+(?: [-+] 1)?)(?:[ ,]*$|,| [a-wyz]| x [0-9])|(\w+) (?:of|consisting of|containing) (\w) (?:\w+ )?(?:integers|strings|numbers)"
        );
        for found in sized.captures_iter(sentence) {
            let parts: Vec<_> = found
                .iter()
                .skip(1)
                .flatten()
                .map(|part| part.as_str())
                .collect();
            lines.extend(
                inputs_in(parts[0], 1)
                    .iter()
                    .map(|name| format!("{} == {name}.length", parts[1])),
            );
        }
    }
    lines
}

/// Sentences that promise something about every input.
pub fn promises(description: &str) -> Vec<String> {
    let promise = pattern!(
        r"(?i)guarantee|(?:are|is|be) generated (?:so|such|in a way)|you (?:may|can) assume"
    );
    let not_of_inputs = pattern!(
        r"(?i)guaranteed? (?:a|to) win|infinite (?:number|supply|amount)|surrounded by|optimally|no time|guaranteed to pass"
    );
    let found = sentences(description)
        .filter(|text| promise.is_match(text) && !not_of_inputs.is_match(text));
    found
        .map(|text| text.trim_end_matches('.').to_owned())
        .collect()
}

/// What the words that introduce the inputs add to `known`, as in "Given a sorted array". The
/// second list has the sentences whose meaning is not clear.
pub fn adjectives(description: &str, scope: &Scope, known: &[&Fact]) -> (Vec<Fact>, Vec<String>) {
    let (mut facts, mut unclear) = (binary(description, scope, known), Vec::new());
    for sentence in sentences(description) {
        let is_given =
            pattern!(r"^(?:Given|(?:[A-Z][\w ]{0,12}, y|Y)ou(?: are|'re)(?: also)? given)")
                .is_match(sentence);
        match aside(sentence, is_given, scope, known) {
            Some(read) => facts.extend(read),
            None => unclear.push(sentence.trim_end_matches('.').to_owned()),
        }
        let given = pattern!(
            r"(?i)\bgiven (.+?)(?:, (?:return|find|determine|write|you|your|check|count|compute|sort|remove|delete|choose|consider|partition|reconstruct|an?)\b|\b(?:return|where|represent|denot|such that|and want)|$)"
        );
        let Some(given) = given.captures(sentence).filter(|_| is_given) else {
            continue;
        };
        let adjective = pattern!(
            r"(?i)\b(?:(sorted|non-decreasing|strictly increasing)|(distinct|unique)|(binary search tree|BST)|(permutation)|non-overlapping|(?:perfect|complete|full) binary tree)\b"
        );
        for found in adjective.captures_iter(&given[1]) {
            let meant = [
                Property::Sorted,
                Property::Distinct,
                Property::SearchTree,
                Property::Distinct,
            ];
            let property = (1..=4)
                .find(|&group| found.get(group).is_some())
                .map(|group| meant[group - 1]);
            if property.is_some_and(|property| is_stated(known, property)) {
                continue;
            }
            let is_plain = found.get(4).is_none() && !is_reordered(&given[1]);
            let read = property
                .filter(|_| is_plain)
                .and_then(|property| apply(scope, property, &given[1]));
            match read {
                Some(read) => {
                    if found[0].eq_ignore_ascii_case("strictly increasing") {
                        facts.extend(
                            apply(scope, Property::Distinct, &given[1]).unwrap_or_default(),
                        );
                    }
                    facts.extend(read)
                }
                None => unclear.push(sentence.trim_end_matches('.').to_owned()),
            }
        }
    }
    (facts, unclear)
}

fn is_stated(known: &[&Fact], property: Property) -> bool {
    known.iter().any(|fact| match fact {
        Fact::Is(_, Property::DistinctRows | Property::NoParallel) | Fact::Differ(..) => {
            property == Property::Distinct
        }
        // `a != b` does, and "n is odd" does not.
        Fact::NotZero(sum) => property == Property::Distinct && sum.quantities().len() > 1,
        Fact::Is(_, stated) => property == *stated,
        _ => false,
    })
}

/// What a sentence adds after it has named the inputs, as in "Given a list where the elements are
/// sorted". None if it limits them in a way that is not understood.
fn aside(sentence: &str, is_given: bool, scope: &Scope, known: &[&Fact]) -> Option<Vec<Fact>> {
    let permuted = pattern!(r"^(?:The )?(\w+)(?: of the \w+)? is (?:a|some) permutation of");
    if let Some(found) = permuted.captures(sentence)
        && scope.place(&found[1]).is_some()
    {
        return is_stated(known, Property::Distinct).then(Vec::new);
    }
    let mut facts = Vec::new();
    if !is_given {
        return Some(facts);
    }
    let task = pattern!(
        r"\b(?:return|find|determine|convert|count|check|your task|you (?:need|must|should|want|can))\b"
    );
    let given = task.split(sentence).next().unwrap_or(sentence);
    let counted = pattern!(
        r"\b(?:appears?|occurs?) (?:exactly|at most|at least|only|once|twice|more than)|there is exactly one"
    );
    (!counted.is_match(given)).then_some(())?;
    let said = pattern!(
        r"\b(?:where|in which) (?:all |the |its |of )*(\w+) (?:is|are) (?:all )?(?:(sorted)|distinct|unique)\b"
    );
    for found in said.captures_iter(given) {
        let property = found
            .get(2)
            .map_or(Property::Distinct, |_| Property::Sorted);
        if !is_stated(known, property) {
            let is_input = scope
                .place(&found[1])
                .is_some_and(|own| own.field.is_none())
                || matches!(&found[1], "elements" | "values" | "integers" | "numbers");
            (is_input && !is_reordered(given)).then_some(())?;
            facts.extend(apply(scope, property, given)?);
        }
    }
    Some(facts)
}

/// Whether "sorted" means something else here than from the least to the greatest.
fn is_reordered(text: &str) -> bool {
    pattern!(
        r"(?i)rotat|decreasing order|descending|non-increasing|sorted (?:by|using|based)|absolute"
    )
    .is_match(&text.replace("non-decreasing", ""))
}

/// "A binary string" and "a binary array", for the inputs whose examples are such.
fn binary(description: &str, scope: &Scope, known: &[&Fact]) -> Vec<Fact> {
    let mut facts = Vec::new();
    for found in pattern!(r"binary (?:string|array|matrix|grid)s? (\w+)(?: and (\w+))?")
        .captures_iter(description)
    {
        for place in found
            .iter()
            .skip(1)
            .flatten()
            .filter_map(|name| scope.place(name.as_str()))
        {
            let mut seen = scope.inputs[place.input]
                .parameter
                .examples
                .iter()
                .flat_map(leaves);
            if !seen.all(|leaf| leaf.to_string().chars().all(|c| "01\"".contains(c))) {
                continue;
            }
            if let Some(values) = scope.values(place).map(Sum::from) {
                facts.extend(
                    [(">=", 0), ("<=", 1)]
                        .into_iter()
                        .filter_map(|(sign, end)| {
                            formula::compare(scope, &values, sign, &end.into())
                        }),
                );
            } else if scope.is_text(place)
                && !known
                    .iter()
                    .any(|fact| matches!(fact, Fact::Alphabet(own, _) if own.input == place.input))
            {
                facts.push(Fact::Alphabet(place, vec!['0', '1']));
            }
        }
    }
    facts
}

/// Only where there is no doubt about which input is meant, and the examples agree.
fn apply(scope: &Scope, property: Property, text: &str) -> Option<Vec<Fact>> {
    if property == Property::SearchTree {
        let trees = scope.of_type(|ty| *ty == Type::Tree);
        let is_ordered = |example: &Json| {
            Value::from_json(example, &Type::Tree).is_ok_and(|tree| {
                Value::in_order(tree.items())
                    .is_sorted_by(|&a, &b| tree.items()[a].order(&tree.items()[b]).is_lt())
            })
        };
        let mut examples = trees
            .iter()
            .flat_map(|tree| &scope.inputs[tree.input].parameter.examples);
        return (!trees.is_empty() && examples.all(is_ordered)).then(|| {
            trees
                .into_iter()
                .map(|tree| Fact::Is(tree, property))
                .collect()
        });
    }
    let mut arrays = scope.of_type(|ty| ty.depth() > 0);
    if arrays.len() > 1 {
        let words: Vec<_> = pattern!(r"\w+")
            .find_iter(text)
            .map(|word| word.as_str())
            .collect();
        arrays.retain(|place| words.contains(&scope.inputs[place.input].parameter.name.as_str()));
        (arrays.len() == 1 || text.starts_with("two ") || text.starts_with("three "))
            .then_some(())?;
    }
    let holds = |example: &Json| {
        let items: Vec<_> = example
            .as_array()
            .into_iter()
            .flatten()
            .filter(|item| !item.is_null())
            .collect();
        match property {
            Property::Sorted => items.is_sorted_by_key(|item| (item.as_i64(), item.as_str())),
            _ => (1..items.len()).all(|nth| !items[..nth].contains(&items[nth])),
        }
    };
    let fact = |place: Place| {
        let parameter = &scope.inputs[place.input].parameter;
        parameter.examples.iter().all(holds).then_some(())?;
        match (parameter.ty.depth(), property) {
            (1, _) => Some(Fact::Is(place, property)),
            (2, Property::Distinct) if !scope.inputs[place.input].fields.is_empty() => {
                Some(Fact::Is(place, Property::DistinctRows))
            }
            _ => None,
        }
    };
    arrays
        .into_iter()
        .map(fact)
        .collect::<Option<Vec<_>>>()
        .filter(|facts| !facts.is_empty())
}

pub fn allows_any_order(description: &str) -> bool {
    let any_order = pattern!(
        r"(?i)(?:return|output|answer|result).*\bin any order|order of the (?:output|answer|result).* (?:does not|doesn't) matter"
    );
    sentences(description).any(|sentence| any_order.is_match(sentence))
}

/// The sentence that allows more than one answer.
pub fn several_answers(description: &str) -> Option<&str> {
    let any = pattern!(
        r"(?i)\b(?:return|output|print) any\b|\breturns? (?:an? )?random|answers.* choose any|any (?:valid |such |correct )?(?:answer|of them|one of them|solution).{0,20}(?:accepted|acceptable|will do)"
    );
    sentence_with(any, description)
}

/// The sentence of an example that shows a second right answer.
pub fn other_answer(explanations: &str) -> Option<&str> {
    let other = pattern!(
        r"(?i)\balso (?:be )?(?:an? )?(?:considered )?(?:accepted|acceptable|correct)\b|\b(?:be|is|are) accepted\b|",
        r"\balso (?:be )?(?:an? )?valid (?:answer|output|solution|permutation|result)|",
        r"\b(?:an)?other (?:accepted|correct|valid|possible) (?:answer|output|solution)",
    );
    sentence_with(other, explanations)
}

/// The sentence that says that the edges are a tree, are connected or have no cycle.
pub fn graph_shape(description: &str) -> Option<&str> {
    let shape = pattern!(
        r"(?i)\b(?:directed|undirected|rooted|weighted) tree\b|\btree (?:rooted|with n|of n|consisting of n)|",
        r"\ban? (?:\w+,? )?connected,? (?:\w+,? ){0,2}graph|\bacyclic graph",
    );
    sentence_with(shape, description)
}

/// Whether each edge leads one way.
pub fn is_directed(description: &str) -> bool {
    pattern!(r"(?i)\b(?:directed|unidirectional|one-way|DAG|prerequisites?)\b|is the parent of|\[par(?:ent)?_?i,").is_match(description)
        && !pattern!(r"(?i)\b(?:undirected|bi-?directional)\b").is_match(description)
}
