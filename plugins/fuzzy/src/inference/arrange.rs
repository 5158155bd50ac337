//! Puts a system's inputs and output terms in the order that its user expects.

use super::system::System;

impl System {
    /// Arranges the inputs and the output's terms as the names in `inputs` and `terms` are. A
    /// system with other names is taken to be in that order already.
    pub(crate) fn arrange(&mut self, inputs: &[&str], terms: &[&str]) -> Result<(), String> {
        let counts = [self.inputs.len(), self.output.terms.len(), inputs.len(), terms.len()];
        if counts[..2] != counts[2..] {
            let [has_inputs, has_terms, inputs, terms] = counts;
            return Err(format!(
                "it needs {inputs} inputs and {terms} output terms, but has {has_inputs} and {has_terms}"
            ));
        }
        let names = Vec::from_iter(self.inputs.iter().map(|input| input.name.clone()));
        let input_places = places("inputs", &names, inputs)?;
        // Terms that rise along the output show their order, whatever they are called.
        let term_places = match places("output terms", &self.output.term_names, terms) {
            Err(_) if self.has_rising_terms() => (0..terms.len()).collect(),
            found => found?,
        };
        for rule in &mut self.rules {
            rule.conditions.iter_mut().for_each(|(input, _)| *input = input_places[*input]);
            rule.conclusion.term = term_places[rule.conclusion.term];
        }
        reorder(&mut self.inputs, &input_places);
        reorder(&mut self.output.terms, &term_places);
        reorder(&mut self.output.term_names, &term_places);
        reorder(&mut self.sampled, &term_places);
        Ok(())
    }

    fn has_rising_terms(&self) -> bool {
        let peak =
            |samples: &[f64]| (0..samples.len()).max_by(|&a, &b| samples[a].total_cmp(&samples[b]));
        self.sampled.iter().map(|samples| peak(samples)).is_sorted()
    }
}

/// Where each of `names` belongs among the `known`.
fn places(kind: &str, names: &[String], known: &[&str]) -> Result<Vec<usize>, String> {
    let place = |name: &String| known.iter().position(|known| known.replace('_', "") == *name);
    let found = Vec::from_iter(names.iter().map(place));
    if (0..known.len()).all(|place| found.contains(&Some(place))) {
        return Ok(found.into_iter().flatten().collect());
    }
    match (0..).zip(found).find_map(|(index, place)| place.filter(|&place| place != index)) {
        None => Ok((0..known.len()).collect()),
        Some(place) => Err(format!(
            "`{}` is out of its place among the {kind}, and not all have their usual names; \
             name or order them as {}",
            known[place],
            known.join(", ")
        )),
    }
}

fn reorder<T>(items: &mut Vec<T>, places: &[usize]) {
    let mut placed = Vec::from_iter(places.iter().zip(items.drain(..)));
    placed.sort_by_key(|(place, _)| **place);
    items.extend(placed.into_iter().map(|(_, item)| item));
}
