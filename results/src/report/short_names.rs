//! Cuts names into parts, so that a narrow heading drops only what does not tell them apart.

/// The letters that are kept on each side of a difference, unless its word ends sooner.
const CONTEXT: usize = 3;
/// Fewer letters are no longer than the mark that would replace them.
const SHORTEST_DROPPED: usize = 3;

/// Each part of a name, with whether it must be shown.
pub(super) type Parts = Vec<(String, bool)>;

/// The parts of each of `names`. Those that must be shown are its beginning, and each place where it
/// first differs from another name. A name that no other begins like is one part.
pub(super) fn parts(names: &[&str]) -> Vec<Parts> {
    let letters = Vec::from_iter(names.iter().map(|name| Vec::from_iter(name.chars())));
    let mut sorted = Vec::from_iter(&letters);
    sorted.sort();
    letters.iter().map(|own| cut(own, &differences(own, &sorted))).collect()
}

/// The positions at which `own` parts from some of the `sorted` names, itself among them.
fn differences(own: &[char], mut sorted: &[&Vec<char>]) -> Vec<usize> {
    let mut found = Vec::new();
    for at in 0..=own.len() {
        let start = sorted.partition_point(|other| other.get(at) < own.get(at));
        let end = sorted.partition_point(|other| other.get(at) <= own.get(at));
        found.extend((end - start < sorted.len() && at >= CONTEXT).then_some(at));
        sorted = &sorted[start..end];
    }
    found
}

fn cut(name: &[char], differences: &[usize]) -> Parts {
    if differences.is_empty() {
        return vec![(name.iter().collect(), false)];
    }
    let mut is_kept = Vec::from_iter((0..name.len()).map(|at| at < CONTEXT));
    for &at in differences {
        // Where a word has ended, that word is what the other name goes on with.
        let before = name[..at].iter().rev().take(CONTEXT).take_while(|it| it.is_alphanumeric());
        let rest = name.get(at + 1..).unwrap_or_default();
        let after = rest.iter().take(CONTEXT).take_while(|it| it.is_alphanumeric());
        is_kept[at - before.count()..name.len().min(at + 1 + after.count())].fill(true);
    }
    is_kept
        .chunk_by_mut(|a, b| a == b)
        .filter(|run| run.len() < SHORTEST_DROPPED)
        .for_each(|run| run.fill(true));
    let marked = Vec::from_iter(name.iter().zip(is_kept));
    let runs = marked.chunk_by(|a, b| a.1 == b.1);
    runs.map(|run| (run.iter().map(|it| it.0).collect(), run[0].1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shortest(names: &[&str]) -> Vec<String> {
        let shown = |(text, is_kept): (String, bool)| if is_kept { text } else { "…".to_owned() };
        parts(names).into_iter().map(|parts| parts.into_iter().map(shown).collect()).collect()
    }

    #[test]
    fn what_tells_names_apart_is_kept() {
        let names = ["mcts:playouts=30", "mcts:playouts=300", "random"];
        assert_eq!(shortest(&names), ["mct…30", "mct…300", "…"]);
        let grid =
            ["bot:depth=1,width=5,x=y", "bot:depth=1,width=6,x=y", "bot:depth=2,width=5,x=y"];
        assert_eq!(shortest(&grid), ["bot…1…5…", "bot…1…6…", "bot…2…"]);
        assert_eq!(shortest(&["équipe-anna", "équipe-béla"]), ["équ…anna", "équ…béla"]);
    }
}
