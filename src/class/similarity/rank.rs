//! Ranks pairs of fingerprint sets through an inverted index, with bounded work for each set.

use std::collections::HashMap;

/// A fingerprint proposes only the next so many of its holders, however many there are.
const NEIGHBOURS: usize = 16;
/// The proposals that are scored in full, for each submission.
const CANDIDATES: usize = 8;
/// Fewer shared fingerprints than this are a line or two, which anyone might write.
const LEAST_SHARED: usize = 12;
const LEAST_SCORE: f64 = 0.4;

pub struct Match {
    /// Indices of the two sets, the lesser first.
    pub sides: [usize; 2],
    pub score: f64,
}

struct Index {
    /// For each fingerprint, the sets that have it, in order.
    holders: HashMap<u64, Vec<u32>>,
    class_size: usize,
}

/// The likely pairs among sorted sets. `class_size` counts the problem's submissions in every language.
pub fn matches(sets: &[Vec<u64>], class_size: usize) -> Vec<Match> {
    let mut holders = HashMap::<u64, Vec<u32>>::new();
    for (holder, set) in (0..).zip(sets) {
        for &fingerprint in set {
            holders.entry(fingerprint).or_default().push(holder);
        }
    }
    let index = Index {
        holders,
        class_size,
    };
    let mut matches = Vec::new();
    for (own, set) in sets.iter().enumerate() {
        let weights: Vec<f64> = set
            .iter()
            .map(|&fingerprint| index.weight(fingerprint))
            .collect();
        for other in index.candidates(own, set, &weights) {
            let score = score(set, &weights, &sets[other]);
            if score >= LEAST_SCORE {
                matches.push(Match {
                    sides: [own, other],
                    score,
                });
            }
        }
    }
    matches
}

/// The weighted share of the smaller set that is in both, so that padding a copy does not hide it.
fn score(own: &[u64], weights: &[f64], other: &[u64]) -> f64 {
    let (count, weight) = own
        .iter()
        .zip(weights)
        .filter(|(fingerprint, _)| other.binary_search(fingerprint).is_ok())
        .fold((0, 0.0), |(count, sum), (_, weight)| {
            (count + 1, sum + weight)
        });
    if count < LEAST_SHARED {
        return 0.0;
    }
    (weight / own.len().min(other.len()) as f64 * 1000.0).round() / 1000.0
}

impl Index {
    /// 1 for what only a pair has, falling towards 0 for what the whole class has.
    fn weight(&self, fingerprint: u64) -> f64 {
        let others = (self.holders[&fingerprint].len() - 1).max(1);
        1.0 - (others as f64).ln() / ((self.class_size + 1) as f64).ln()
    }

    /// The later sets that seem to share the most with this one.
    fn candidates(&self, own: usize, set: &[u64], weights: &[f64]) -> Vec<usize> {
        let mut votes = HashMap::<usize, f64>::new();
        for (fingerprint, weight) in set.iter().zip(weights) {
            let holders = &self.holders[fingerprint];
            let later = holders.partition_point(|&holder| holder as usize <= own);
            for &other in holders[later..].iter().take(NEIGHBOURS) {
                *votes.entry(other as usize).or_default() += weight;
            }
        }
        let mut votes = Vec::from_iter(votes);
        votes.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        votes
            .iter()
            .take(CANDIDATES)
            .map(|&(other, _)| other)
            .collect()
    }
}
