use std::fs::{self, File};

use rten_onnx::onnx::{DataType, GraphProto, ModelProto, StringStringEntryProto};
use tempfile::TempDir;

use super::*;

const HEX: Shape = Shape { planes: 5, height: 3, width: 3, actions: 10 };
const OURI: Shape = Shape { planes: 17, height: 2, width: 6, actions: 6 };

/// A file that `scripts/fixtures/networks.py` wrote.
fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/onnx").join(name)
}

/// The logits and then the values, for the observations that the script uses.
fn outputs(net: &Onnx, count: usize) -> Vec<f32> {
    let length = count * net.shape.observation_len();
    let planes: Vec<f32> = (0..length).map(|at| (at * 7 % 11) as f32 / 10.0).collect();
    let (mut logits, mut values) = (vec![0.0; count * net.shape.actions], vec![0.0; count]);
    net.run(&planes, &mut logits, &mut values).unwrap();
    [logits, values].concat()
}

/// A folder whose `net.onnx` is a changed copy of a network.
fn edited(name: &str, edit: impl FnOnce(&mut GraphProto)) -> (TempDir, PathBuf) {
    let mut model = ModelProto::parse_buf(&fs::read(data(name)).unwrap()).unwrap();
    edit(model.graph.as_mut().unwrap());
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("net.onnx");
    fs::write(&path, model.write_buf().unwrap()).unwrap();
    (folder, path)
}

#[track_caller]
fn assert_refused(path: &Path, shape: Shape, cause: &str) {
    let message = Onnx::load(path, &[shape]).err().expect("a refusal").to_string();
    let Shape { planes, height, width, actions } = shape;
    let input = format!("`planes`, float32 [batch, {planes}, {height}, {width}]");
    let policy = format!("`policy`, [batch, {actions}]");
    for part in [path.to_str().unwrap(), cause, &input, &policy] {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn outputs_are_those_of_pytorch() {
    for line in fs::read_to_string(data("expected.txt")).unwrap().lines() {
        let (name, numbers) = line.split_once(' ').unwrap();
        let mut numbers = numbers.split(' ').map(|number| number.parse::<f32>().unwrap());
        let [planes, height, width] = std::array::from_fn(|_| numbers.next().unwrap() as usize);
        let expected: Vec<f32> = numbers.collect();
        let shape = Shape { planes, height, width, actions: expected.len() / 5 - 1 };
        let net = Onnx::load(&data(&format!("{name}.onnx")), &[shape]).unwrap();
        let fixed_batch = match name {
            "reshape-to-1" | "mixed-rows" => Some(1),
            "reshape-to-2" => Some(2),
            "hex-3x3-batch-4" => Some(4),
            _ => None,
        };
        assert_eq!(net.fixed_batch, fixed_batch, "{name}");
        let found = outputs(&net, 5);
        assert!(
            found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-4),
            "{name}: {found:?}"
        );
        assert_eq!(outputs(&net, 0), [0.0; 0]);
    }
}

#[test]
fn a_nan_is_passed_on() {
    assert!(outputs(&Onnx::load(&data("nan.onnx"), &[HEX]).unwrap(), 1)[HEX.actions].is_nan());
    let net = Onnx::load(&data("nan-late.onnx"), &[HEX]).unwrap();
    for stones in 0..6 {
        let (mut planes, mut value) = (vec![0.0; HEX.observation_len()], [0.0]);
        planes[..stones].fill(1.0);
        net.run(&planes, &mut [0.0; HEX.actions], &mut value).unwrap();
        assert_eq!(value[0].is_nan(), stones >= 4);
    }
}

#[test]
fn threads_share_a_network_and_the_runtime_starts_none() {
    let net = Onnx::load(&data("hex.onnx"), &[HEX]).unwrap();
    let alone = outputs(&net, 8);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_eq!(outputs(&net, 8), alone));
        }
    });
    let place = |_| Ok((std::thread::current().id(), rayon_core::current_num_threads()));
    assert_eq!(confine::on_this_thread(place), Ok((std::thread::current().id(), 1)));
    assert_eq!(rayon_core::current_thread_index(), None);
    // This fails if anything has started rayon's global pool.
    rayon_core::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    assert_eq!(rayon_core::scope(|_| outputs(&net, 8)), alone);
    #[cfg(target_os = "linux")]
    for thread in fs::read_dir("/proc/self/task").unwrap().flatten() {
        let name = fs::read_to_string(thread.path().join("comm")).unwrap_or_default();
        assert!(!name.starts_with("rten"));
    }
}

#[test]
fn a_panic_becomes_an_error() {
    let error = confine::on_this_thread::<()>(|_| panic!("at {}", 1)).unwrap_err();
    assert_eq!(error, "the runtime gave up on the network (at 1)");
}

#[test]
fn a_network_that_does_not_fit_is_refused() {
    let (hex, fixed) = (data("hex.onnx"), data("hex-3x3-batch-4.onnx"));
    assert_refused(&hex, Shape { planes: 20, ..HEX }, "`planes` has the shape [b, ");
    assert_refused(&fixed, Shape { width: 4, ..HEX }, "`planes` has the shape [4, ");
    assert_refused(&hex, Shape { actions: 9, ..HEX }, "`policy` has the shape [1, 10]");
    assert_refused(&data("unknown-operator.onnx"), HEX, "unknown operator `Det`");
    let refused = |cause, edit: fn(&mut GraphProto)| {
        assert_refused(&edited("hex.onnx", edit).1, HEX, cause);
    };
    refused("has the input `x` and", |graph| graph.input[0].name = Some("x".into()));
    refused("and the output `policy`;", |graph| graph.output.truncate(1));
    refused("the input `planes` has the type double", |graph| {
        let kind = graph.input[0].r#type.as_mut().unwrap();
        kind.tensor_type.as_mut().unwrap().elem_type = Some(DataType::DOUBLE);
    });
    refused("`value` has the shape [1, 10]", |graph| {
        let last = graph.node.iter_mut().find(|node| node.output == ["value"]).unwrap();
        last.input = vec!["policy".into()];
    });
}

#[test]
fn a_network_that_declares_no_planes_takes_those_on_which_it_runs() {
    let (_folder, path) = edited("hex.onnx", |graph| {
        graph.input[0].r#type.as_mut().unwrap().tensor_type.as_mut().unwrap().shape = None;
    });
    let fewer = Shape { planes: HEX.planes - 1, ..HEX };
    assert_eq!(Onnx::load(&path, &[fewer, HEX]).unwrap().shape(), HEX);
    assert!(Onnx::load(&path, &[fewer, fewer]).is_err());
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("net.onnx");
    assert_refused(&path, HEX, "cannot be read");
    assert_refused(folder.path(), HEX, "it is a folder");
    for (bytes, cause) in [
        (&b""[..], "is empty"),
        (b"game = \"hex\"\n", "not an ONNX file"),
        (b"PK\x03\x04\0\0\x08\x08net/data.pkl", "PyTorch checkpoint"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        // The producer's name is said to have 2 to the power 56 bytes.
        (b"\x08\x09\x12\x80\x80\x80\x80\x80\x80\x80\x80\x01", "damaged"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert_refused(&path, HEX, cause);
    }
    File::create(&path).unwrap().set_len(file::LARGEST + 1).unwrap();
    assert_refused(&path, HEX, "limit of 1 GiB");
}

#[test]
fn damage_never_causes_a_panic() {
    let (folder, whole) = (TempDir::new().unwrap(), fs::read(data("hex.onnx")).unwrap());
    let path = folder.path().join("net.onnx");
    for at in (1..whole.len()).step_by(61) {
        fs::write(&path, &whole[..at]).unwrap();
        assert_refused(&path, HEX, "cut short");
        let mut flipped = whole.clone();
        flipped[at] ^= 1 << (at % 8);
        fs::write(&path, flipped).unwrap();
        // A changed weight or name may leave a network that still runs.
        _ = Onnx::load(&path, &[HEX]);
    }
}

#[test]
fn external_weights_are_read_once() {
    let (folder, path) = edited("ouri.onnx", |_| {});
    assert_refused(&path, OURI, "`ouri.onnx.data` are missing");
    let weights = folder.path().join("ouri.onnx.data");
    let length = fs::copy(data("ouri.onnx.data"), &weights).unwrap();
    let net = Onnx::load(&path, &[OURI]).unwrap();
    assert_eq!(net.files(), [weights.canonicalize().unwrap()]);
    assert!(net.bytes() > length);
    let before = outputs(&net, 2);
    fs::write(&weights, [0; 16]).unwrap();
    assert_eq!(outputs(&net, 2), before);
    assert_refused(&path, OURI, "`ouri.onnx.data` are cut short");
}

#[test]
fn external_weights_must_lie_in_the_folder() {
    let weights = data("ouri.onnx.data");
    let naming = |location: &str| {
        edited("ouri.onnx", |graph| {
            let entries = graph.initializer.iter_mut().flat_map(|it| &mut it.external_data);
            let is_location = |it: &&mut StringStringEntryProto| it.key == Some("location".into());
            entries.filter(is_location).for_each(|it| it.value = Some(location.into()));
        })
    };
    assert_refused(&naming("../ouri.onnx.data").1, OURI, "outside its folder");
    assert_refused(&naming(weights.to_str().unwrap()).1, OURI, "outside its folder");
    #[cfg(unix)]
    {
        let (folder, path) = naming("link");
        std::os::unix::fs::symlink(&weights, folder.path().join("link")).unwrap();
        assert_refused(&path, OURI, "outside its folder");
    }
}
