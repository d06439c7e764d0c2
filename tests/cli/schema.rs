//! `judge schema`, and its copy in the repository.

use crate::workspace::{Workspace, repository};

#[test]
fn the_committed_schema_is_current_and_describes_every_key() {
    let reply = Workspace::new().judge(&["schema"]).expect(0, &[]);
    let committed = std::fs::read_to_string(repository("schema/problem.schema.json")).unwrap();
    assert!(
        reply.stdout == committed,
        "run `judge schema > schema/problem.schema.json`"
    );
    let schema = reply.json();
    let tables = schema["definitions"].as_object().unwrap().values();
    for table in tables.chain([&schema]) {
        for (key, about) in table["properties"].as_object().into_iter().flatten() {
            assert!(about["description"].is_string(), "{key}");
            assert_eq!(table["additionalProperties"], false);
        }
    }
}
