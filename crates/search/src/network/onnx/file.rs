//! Reads an ONNX file and its external weights into memory, so that the user may replace them.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};

use rten_onnx::onnx::{DataLocation, GraphProto, ModelProto, TensorProto};
use torneio_rules::excerpt;

use super::proto;

/// The most bytes of a network, with its external weights.
pub const LARGEST: u64 = 1 << 30;

const TOO_LARGE: &str = "the network is larger than the limit of 1 GiB";

/// The model with all its weights inside it, and the other files that those came from.
pub fn read(path: &Path) -> Result<(ModelProto, Vec<PathBuf>), String> {
    let unreadable = |error| format!("the file cannot be read: {error}");
    let length = length_of(path).map_err(unreadable)?;
    let room = LARGEST.checked_sub(length).ok_or(TOO_LARGE)?;
    let mut model = proto::decode(&read_part(path, 0, length).map_err(unreadable)?)?;
    let mut weights = Weights { model: path, room, files: Vec::new() };
    weights.gather(model.graph.get_or_insert_default())?;
    Ok((model, weights.files))
}

/// Moves external weights into the tensors that name them.
struct Weights<'a> {
    model: &'a Path,
    /// How many more bytes may be read.
    room: u64,
    files: Vec<PathBuf>,
}

impl Weights<'_> {
    fn gather(&mut self, graph: &mut GraphProto) -> Result<(), String> {
        graph.initializer.iter_mut().try_for_each(|tensor| self.fill(tensor))?;
        for attribute in graph.node.iter_mut().flat_map(|node| &mut node.attribute) {
            attribute.t.iter_mut().try_for_each(|tensor| self.fill(tensor))?;
            attribute.g.iter_mut().try_for_each(|graph| self.gather(graph))?;
        }
        Ok(())
    }

    fn fill(&mut self, tensor: &mut TensorProto) -> Result<(), String> {
        if tensor.data_location.take() != Some(DataLocation::EXTERNAL) {
            return Ok(());
        }
        let entries = std::mem::take(&mut tensor.external_data);
        let entry = |key| entries.iter().find(|it| it.key.as_deref() == Some(key))?.value.as_ref();
        let name = entry("location").ok_or("the ONNX file is damaged: weights have no location")?;
        let fault = |fault: &str| format!("the network's weights `{}` {fault}", excerpt(name));
        let unreadable = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => fault(
                "are missing: keep that file beside the network, under that name, or export with \
                 `external_data=False`",
            ),
            _ => fault(&format!("cannot be read: {error}")),
        };
        let number = |key| {
            let number = entry(key).map(|text| text.parse::<u64>()).transpose();
            number.map_err(|_| fault(&format!("have a damaged {key}")))
        };
        let path = self.locate(Path::new(name)).map_err(unreadable)?;
        let path = path.ok_or_else(|| fault("lie outside its folder"))?;
        let offset = number("offset")?.unwrap_or(0);
        let rest = length_of(&path).map_err(unreadable)?.checked_sub(offset);
        let length = number("length")?.or(rest).filter(|&length| Some(length) <= rest);
        let length = length.ok_or_else(|| fault("are cut short, or those of another network"))?;
        self.room = self.room.checked_sub(length).ok_or(TOO_LARGE)?;
        tensor.raw_data = Some(read_part(&path, offset, length).map_err(unreadable)?.into());
        if !self.files.contains(&path) {
            self.files.push(path);
        }
        Ok(())
    }

    /// The file of that name, unless the name or a link leads out of the model's folder.
    fn locate(&self, name: &Path) -> io::Result<Option<PathBuf>> {
        if !name.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir)) {
            return Ok(None);
        }
        let mut folder = self.model.canonicalize()?;
        folder.pop();
        Ok(Some(folder.join(name).canonicalize()?).filter(|path| path.starts_with(&folder)))
    }
}

/// This comes before a file is opened, since opening a pipe would wait for its writer.
fn length_of(path: &Path) -> io::Result<u64> {
    let metadata = fs::metadata(path)?;
    match metadata.is_file() {
        true => Ok(metadata.len()),
        false if metadata.is_dir() => Err(io::Error::other("it is a folder")),
        false => Err(io::Error::other("it is not a plain file")),
    }
}

fn read_part(path: &Path, offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(offset))?;
    let mut bytes = vec![0; length as usize];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
