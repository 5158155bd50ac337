//! The shape of each family's words in version 1, as in `docs/reference/encodings.md`.

use arena_games::Word;

pub(crate) struct Shape {
    fields: usize,
    /// The field that holds the encoding's version.
    version: Option<usize>,
    lists: &'static [usize],
    /// A list of records that may grow: its field, the field with their size, and that size.
    records: Option<(usize, usize, usize)>,
}

/// The shapes of a family's rules and of its view.
pub(crate) fn shapes(family: &str) -> [Shape; 2] {
    let rules = |fields, lists, records| Shape { fields, version: Some(0), lists, records };
    let view = |fields, lists, records| Shape { fields, version: None, lists, records };
    match family {
        "matrix" => [rules(8, &[4, 5, 6, 7], None), view(5, &[], None)],
        "holdem" => [rules(10, &[9], None), view(17, &[15, 16], Some((15, 14, 27)))],
        "tree" => [rules(14, &[2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13], None), view(5, &[], None)],
        "onca" => [rules(5, &[], None), view(6, &[5], None)],
        "tactics" => [rules(16, &[10, 11, 12, 13, 15], Some((15, 14, 11))), view(25, &[24], None)],
        "generic" => [rules(8, &[7], None), view(5, &[0, 1, 2, 3, 4], None)],
        _ => panic!("the family `{family}` needs its shapes here"),
    }
}

impl Shape {
    /// All that a reader of version 1 finds, field by field.
    pub(crate) fn read(&self, words: &[Word]) -> Vec<Vec<Word>> {
        let read = |field: usize| {
            let word = words[field];
            let list = || &words[(word >> 32) as usize..][..word as u32 as usize];
            match self.records {
                Some((records, size, known)) if field == records => {
                    let records = list().chunks(words[size] as usize);
                    records.flat_map(|record| &record[..known]).copied().collect()
                }
                Some((_, size, _)) if field == size => Vec::new(),
                _ if self.version == Some(field) => vec![word.min(1)],
                _ if self.lists.contains(&field) => list().to_vec(),
                _ => vec![word],
            }
        };
        (0..self.fields).map(read).collect()
    }

    /// The same words as a later version might write them: with two more fields, one more word in
    /// each record, and the lists in another order.
    pub(crate) fn grow(&self, words: &[Word]) -> Vec<Word> {
        const NEW: Word = 0xDEAD_BEEF_DEAD_BEEF;
        let mut grown = [&words[..self.fields], &[NEW; 2]].concat();
        let mut fields = self.read(words);
        if let Some(version) = self.version {
            grown[version] += 1;
        }
        if let Some((records, size, known)) = self.records {
            grown[size] = known as Word + 1;
            let longer = fields[records].chunks(known).flat_map(|record| [record, &[NEW]].concat());
            fields[records] = longer.collect();
        }
        for &field in self.lists.iter().rev() {
            grown[field] = (grown.len() as Word) << 32 | fields[field].len() as Word;
            grown.extend(&fields[field]);
        }
        grown
    }
}
