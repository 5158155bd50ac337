//! Packs files as students and course systems do.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

/// A name that ends in `@` is a link to its contents.
pub(crate) fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(1));
    for &(name, contents) in members {
        match name.strip_suffix('@') {
            Some(link) => zip
                .add_symlink(link, str::from_utf8(contents).unwrap(), SimpleFileOptions::default())
                .unwrap(),
            None => {
                zip.start_file(name, options).and_then(|()| Ok(zip.write_all(contents)?)).unwrap()
            }
        }
    }
    zip.finish().unwrap().into_inner()
}
