//! An interactive case: who is to blame when a dialogue goes wrong, and its transcript.

use super::checker::{Desk, Ruling, Terms};
use crate::error::Result;
use crate::language::Runner;
use crate::sandbox::{Dialogue, Ending, Outcome};

pub struct Exchange {
    /// The submission's.
    pub outcome: Outcome,
    pub rerun: bool,
    pub ruling: Ruling,
    /// The interactor rejected the submission while that still ran, so its own ending means nothing.
    pub is_settled: bool,
    pub transcript: String,
}

pub fn run(
    submission: &mut Runner,
    desk: &mut Desk,
    input: &[u8],
    answer: &[u8],
    terms: Terms,
) -> Result<Exchange> {
    desk.prepare(input, answer, b"", terms)?;
    let (mut dialogue, mut rerun) = (submission.converse(&mut desk.runner, false)?, false);
    // A submission also looks idle while its partner is kept waiting for a processor.
    let was_still_talking = dialogue.outcomes[0].usage.ending == Ending::Idle
        && (dialogue.last_word > submission.limits.wall() / 2 || dialogue.turns.is_empty());
    if was_still_talking || submission.is_doubtful(&dialogue.outcomes[0].usage) {
        desk.prepare(input, answer, b"", terms)?;
        (dialogue, rerun) = (submission.converse(&mut desk.runner, true)?, true);
    }
    let [own, interactor] = &dialogue.outcomes;
    let ruling = desk.ruling(interactor, terms)?;
    if own.usage.ending == Ending::Idle && dialogue.first == 0 {
        if interactor.usage.cpu > submission.limits.wall() / 2 {
            return Err(desk.blame("was so slow that the submission ran out of time waiting"));
        }
        // Its last words were in its buffer all along if they came out only with its exit, and it
        // was its turn. Many interactors answer the end of their input with -1, which is no sign.
        let heard = dialogue
            .turns
            .iter()
            .rfind(|(speaker, _)| *speaker == 1)
            .map_or(0, |(_, length)| *length);
        let late = interactor.stdout[heard..].trim_ascii();
        let is_its_turn = dialogue
            .turns
            .last()
            .is_none_or(|&(speaker, length)| speaker == 0 && own.stdout[length - 1] == b'\n');
        if is_its_turn && !late.is_empty() && late != b"-1" {
            return Err(desk.blame("did not flush its output"));
        }
    }
    let transcript = transcript(&dialogue);
    let Dialogue {
        outcomes: [outcome, _],
        first,
        ..
    } = dialogue;
    Ok(Exchange {
        outcome,
        rerun,
        is_settled: first == 1 && ruling.share.is_none(),
        ruling,
        transcript,
    })
}

/// Each line marked `<` if the submission read it and `>` if it wrote it, as in Kattis's samples.
fn transcript(dialogue: &Dialogue) -> String {
    let (mut text, mut shown) = (String::new(), [0; 2]);
    for &(speaker, length) in &dialogue.turns {
        let said = &dialogue.outcomes[speaker].stdout
            [std::mem::replace(&mut shown[speaker], length)..length];
        text.extend(
            String::from_utf8_lossy(said)
                .lines()
                .flat_map(|line| [["> ", "< "][speaker], line, "\n"]),
        );
    }
    super::judgement::both_ends(&text)
}
