//! Generation, validation and encoding, on the bundled problems and on every type.

use super::*;
use crate::problem::{Reference, find};

#[test]
fn bundled_cases_are_valid_and_lie_in_a_group() {
    for slug in crate::problem::slugs() {
        let problem = find(&slug).unwrap();
        let Reference::Builtin(solver) = &problem.reference;
        let cases = Cases::generate(&problem, DEFAULT_SEED, solver).unwrap();
        for index in 0..cases.list().len() {
            let values = decode(&problem, &cases.input(index).unwrap()).unwrap();
            assert_eq!(validate(&problem, &values), Ok(()));
            assert!(group_of(&problem, &values).is_some());
        }
    }
}
