//! Numpy's `.npz`: a zip archive with a `.npy` file for each array.

use std::io::{self, Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// A number that numpy knows.
pub(super) trait Element: Copy {
    /// Numpy's name of the type.
    const DESCRIPTION: &str;

    fn bytes(self) -> impl IntoIterator<Item = u8>;
}

macro_rules! elements {
    ($($type:ty: $description:literal),*) => {$(
        impl Element for $type {
            const DESCRIPTION: &str = $description;

            fn bytes(self) -> impl IntoIterator<Item = u8> {
                self.to_le_bytes()
            }
        }
    )*};
}

elements!(f32: "<f4", i8: "|i1", i32: "<i4");

impl Element for bool {
    const DESCRIPTION: &str = "|b1";

    fn bytes(self) -> impl IntoIterator<Item = u8> {
        [self.into()]
    }
}

pub(super) struct Npz(ZipWriter<Cursor<Vec<u8>>>);

impl Npz {
    pub fn new() -> Npz {
        Npz(ZipWriter::new(Cursor::default()))
    }

    /// Adds an array with as many rows of the shape `row` as `values` fill.
    pub fn add<T: Element>(&mut self, name: &str, row: &[usize], values: &[T]) -> io::Result<()> {
        let sizes =
            [values.len() / row.iter().product::<usize>()].into_iter().chain(row.iter().copied());
        let shape: String = sizes.map(|size| format!("{size}, ")).collect();
        let header = format!(
            "{{'descr': '{}', 'fortran_order': False, 'shape': ({shape})}}",
            T::DESCRIPTION
        );
        // With the ten bytes before it, the header fills a multiple of 64 and ends in a newline.
        let header = format!("{header:117}\n");
        let mut file = b"\x93NUMPY\x01\x00".to_vec();
        file.extend((header.len() as u16).to_le_bytes().into_iter().chain(header.bytes()));
        file.extend(values.iter().flat_map(|value| value.bytes()));

        // Planes are mostly zeros and ones, which the quickest level already packs well.
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        self.0.start_file(format!("{name}.npy"), options.compression_level(Some(1)))?;
        self.0.write_all(&file)
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        Ok(self.0.finish()?.into_inner())
    }
}
