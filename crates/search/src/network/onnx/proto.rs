//! Decodes the bytes of an ONNX file, which may be damaged.

use std::io::Cursor;

use rten_onnx::onnx::ModelProto;
use rten_onnx::protobuf::{
    DecodeMessage, ErrorKind, OwnedValues, ProtobufError, ReadValue, ValueReader,
};

/// The model in `bytes`, or what they are instead.
pub fn decode(bytes: &[u8]) -> Result<ModelProto, String> {
    let reader = Bounded { reader: ValueReader::from_buf(bytes), end: bytes.len() as u64 };
    // The decoder accepts a file that ends between two fields. The operator sets follow the graph,
    // so they show that all of it is there.
    let is_whole = |model: &ModelProto| {
        model.graph.is_some() && model.opset_import.iter().any(|set| set.version.is_some())
    };
    ModelProto::decode(reader).ok().filter(is_whole).ok_or_else(|| what_else(bytes).to_owned())
}

fn what_else(bytes: &[u8]) -> &'static str {
    let head = &bytes[..bytes.len().min(512)];
    let is_torch_archive = head.starts_with(b"PK") && head.windows(4).any(|it| it == b".pkl");
    match bytes {
        [] => "the file is empty",
        // The second form is a bare pickle that begins with PyTorch's magic number.
        _ if is_torch_archive || head.starts_with(b"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46") => {
            "this is a PyTorch checkpoint, not an ONNX file: export it with `torch.onnx.export`"
        }
        _ if head.starts_with(b"version https://git-lfs") => {
            "this is a Git LFS pointer, not an ONNX file: fetch it with `git lfs pull`"
        }
        // Exporters write the field `ir_version` first.
        [0x08, ..] => "the ONNX file is cut short or damaged",
        _ => "this is not an ONNX file",
    }
}

/// A reader that checks each length against the end of the file. The plain one first allocates
/// whatever a damaged length asks for, and a failed allocation would end the process.
struct Bounded<'a> {
    reader: ValueReader<Cursor<&'a [u8]>>,
    end: u64,
}

impl Bounded<'_> {
    fn check(&self, length: usize) -> Result<(), ProtobufError> {
        let fits = length as u64 <= self.end - self.reader.position();
        fits.then_some(()).ok_or(ProtobufError::new(ErrorKind::Eof))
    }
}

impl ReadValue for Bounded<'_> {
    type Types = OwnedValues;

    fn read_i32(&mut self) -> Result<i32, ProtobufError> {
        self.reader.read_i32()
    }

    fn read_i64(&mut self) -> Result<i64, ProtobufError> {
        self.reader.read_i64()
    }

    fn read_varint(&mut self) -> Result<u64, ProtobufError> {
        self.reader.read_varint()
    }

    fn read_bytes(&mut self, length: usize) -> Result<Vec<u8>, ProtobufError> {
        self.check(length)?;
        self.reader.read_bytes(length)
    }

    fn read_string(&mut self, length: usize) -> Result<String, ProtobufError> {
        self.check(length)?;
        self.reader.read_string(length)
    }

    fn skip(&mut self, length: usize) -> Result<(), ProtobufError> {
        self.check(length)?;
        self.reader.skip(length)
    }

    fn position(&self) -> u64 {
        self.reader.position()
    }
}
