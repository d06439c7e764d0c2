//! The bundled problems, as a learner meets them.

use crate::workspace::*;

#[test]
fn list_shows_the_library_in_its_learning_order() {
    let mut library: Vec<_> = std::fs::read_dir(repository("problems"))
        .unwrap()
        .map(|folder| {
            let folder = folder.unwrap();
            let text = std::fs::read_to_string(folder.path().join("problem.toml")).unwrap();
            let order = text.lines().find_map(|line| line.strip_prefix("order = "));
            let order: u32 = order.expect("each has an order").parse().unwrap();
            (order, folder.file_name().into_string().unwrap())
        })
        .collect();
    library.sort();
    assert!(library.len() >= 15, "{library:?}");
    assert!(library.is_sorted_by(|a, b| a.0 < b.0), "{library:?}");
    assert_eq!(library[0].1, "predict-the-winner");

    // The workspace's own problem has no order, so it comes last.
    let slugs = library.iter().map(|(_, slug)| slug.as_str());
    let expected: Vec<_> = slugs.chain(["tiny"]).collect();
    let reply = Workspace::new().judge(&["list"]).expect(0, &[]);
    let lines = reply.stdout.lines();
    let listed: Vec<_> = lines.filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(listed, expected);
}

#[test]
fn an_interactive_sample_has_no_fixed_output() {
    let reply = Workspace::new()
        .judge(&["show", "ends-game-live"])
        .expect(0, &["flush", "1 5 233 7"]);
    assert!(!reply.stdout.contains("  standard output"), "{reply:?}");
}
