//! The kernels against the plain definition. The Python package's tests compare with PyTorch.

use torneio_rules::Dice;

use super::*;

/// A layer as the file has it.
struct Plain {
    inputs: usize,
    side: usize,
    shift: u32,
    biases: Vec<i32>,
    weights: Vec<i16>,
}

/// By cell and channel.
type Board = Vec<Vec<i32>>;

impl Plain {
    fn sums(&self, board: &Board, width: usize) -> Board {
        let (height, reach) = (board.len() / width, self.side / 2);
        let sum = |cell: usize, output: usize| {
            let mut sum = 0i32;
            for tap in 0..self.side * self.side {
                let x = (cell % width + tap % self.side).wrapping_sub(reach);
                let y = (cell / width + tap / self.side).wrapping_sub(reach);
                let weights = &self.weights[(output * self.side * self.side + tap) * self.inputs..];
                for input in (0..self.inputs).filter(|_| x < width && y < height) {
                    sum = sum.wrapping_add(board[y * width + x][input] * i32::from(weights[input]));
                }
            }
            // A convolution works out four times the sum, so that is what overflows.
            self.biases[output].wrapping_add(if self.side == 3 { sum << 2 >> 2 } else { sum })
        };
        (0..board.len())
            .map(|cell| (0..self.biases.len()).map(|it| sum(cell, it)).collect())
            .collect()
    }

    fn outputs(&self, sums: Board, skip: Option<&Board>) -> Board {
        let output = |cell: usize, at: usize| {
            (sums[cell][at] >> self.shift)
                .wrapping_add(skip.map_or(0, |it| it[cell][at]))
                .clamp(0, 8191)
        };
        (0..sums.len())
            .map(|cell| (0..sums[cell].len()).map(|at| output(cell, at)).collect())
            .collect()
    }

    fn reals(&self, sums: impl IntoIterator<Item = i32>) -> impl Iterator<Item = f32> {
        sums.into_iter().map(|sum| sum as f32 / (1 << self.shift) as f32)
    }
}

fn pooled(board: &Board) -> Board {
    let (area, channel) = (board.len() as i32, |at: usize| board.iter().map(move |cell| cell[at]));
    let means = (0..board[0].len()).map(|at| (channel(at).sum::<i32>() + area / 2) / area);
    vec![means.chain((0..board[0].len()).map(|at| channel(at).max().unwrap())).collect()]
}

/// The logits and then the value, of a network with two blocks.
fn plainly(layers: &[Plain], planes: &[f32], shape: Shape) -> Vec<f32> {
    let [stem, a, b, first, shift, second, cells, summary, others, value] = layers else {
        panic!()
    };
    let (area, width) = (shape.area(), shape.width);
    let input =
        |cell| (0..shape.planes).map(|at| (planes[at * area + cell] * 256.0) as i32).collect();
    let trunk = stem.outputs(stem.sums(&(0..area).map(input).collect(), width), None);
    let trunk = b.outputs(b.sums(&a.outputs(a.sums(&trunk, width), None), width), Some(&trunk));
    let (mut inner, amounts) =
        (first.sums(&trunk, width), shift.sums(&pooled(&trunk), 1).remove(0));
    for (sum, amount) in inner.iter_mut().flat_map(|cell| cell.iter_mut().zip(&amounts)) {
        *sum = sum.wrapping_add(amount >> shift.shift << first.shift);
    }
    let trunk = second.outputs(second.sums(&first.outputs(inner, None), width), Some(&trunk));
    let (on_board, last) =
        (cells.sums(&trunk, width), summary.outputs(summary.sums(&pooled(&trunk), 1), None));
    let by_plane = (0..cells.biases.len()).flat_map(|at| on_board.iter().map(move |cell| cell[at]));
    let logits = cells.reals(by_plane).chain(others.reals(others.sums(&last, 1).remove(0)));
    logits.chain(value.reals(value.sums(&last, 1).remove(0)).map(libm::tanhf)).collect()
}

/// A network of two blocks with weights of up to `largest`, and its file.
fn random(sizes: [usize; 4], largest: u32, dice: &mut Dice) -> (Vec<Plain>, Vec<u8>) {
    let [planes, channels, action_planes, other_actions] = sizes;
    let (square, pool) = ([channels, channels, 3], 2 * channels);
    #[rustfmt::skip]
    let shapes = [
        [planes, channels, 3], square, square, square, [pool, channels, 1], square,
        [channels, action_planes, 1], [pool, pool, 1], [pool, other_actions, 1], [pool, 1, 1],
    ];
    let mut draw = || dice.below(2 * largest) as i32 - largest as i32;
    let layers = shapes.map(|[inputs, outputs, side]| Plain {
        inputs,
        side,
        shift: if outputs == 1 { 20 } else { 10 },
        biases: (0..outputs).map(|_| 100 * draw()).collect(),
        weights: (0..inputs * outputs * side * side).map(|_| draw() as i16).collect(),
    });
    let mut file = b"torneio resnet 1\n".to_vec();
    file.extend(
        [planes, channels, 2, action_planes, other_actions]
            .map(|it| (it as u32).to_le_bytes())
            .concat(),
    );
    for layer in &layers {
        file.extend(layer.shift.to_le_bytes());
        file.extend(layer.biases.iter().flat_map(|bias| bias.to_le_bytes()));
        file.extend(layer.weights.iter().flat_map(|weight| weight.to_le_bytes()));
    }
    (layers.into(), sealed(file))
}

fn sealed(mut body: Vec<u8>) -> Vec<u8> {
    body.extend(crc32fast::hash(&body).to_le_bytes());
    body
}

#[test]
fn all_kernels_give_the_plain_answers_even_when_sums_overflow() {
    let mut dice = Dice::new(1);
    for (sizes @ [planes, _, action_planes, others], [width, height]) in [
        ([5, 16, 1, 1], [7, 7]),
        ([4, 32, 17, 0], [2, 3]),
        ([1, 48, 3, 20], [1, 1]),
        ([6, 16, 9, 0], [5, 2]),
        ([20, 16, 1, 1], [4, 6]),
    ] {
        let shape =
            Shape { planes, height, width, actions: action_planes * width * height + others };
        for largest in [150, convolution::MOST_WEIGHT as u32] {
            let (layers, file) = random(sizes, largest, &mut dice);
            let network = ResNet::from_bytes(&file, &[shape]).unwrap();
            let planes = Vec::from_iter(
                (0..2 * shape.observation_len())
                    .map(|_| [-30.0, -0.5, 0.0, 0.5, 1.0, 30.0][dice.below(6) as usize]),
            );
            let expected =
                planes.chunks(shape.observation_len()).map(|row| plainly(&layers, row, shape));
            let expected = Vec::from_iter(expected);
            assert_ne!(expected[0], expected[1]);
            for kernel in Kernel::available() {
                let (mut logits, mut values) = (vec![0.0; 2 * shape.actions], [0.0; 2]);
                network.run_all(&planes, &mut logits, &mut values, kernel);
                let rows = logits
                    .chunks(shape.actions)
                    .zip(values)
                    .map(|(row, value)| [row, &[value]].concat());
                assert_eq!(Vec::from_iter(rows), expected, "{kernel:?}");
            }
        }
    }
}

#[test]
fn a_damaged_file_or_another_games_is_refused() {
    let (shape, mut dice) = (Shape { planes: 5, height: 3, width: 3, actions: 10 }, Dice::new(2));
    let (_, file) = random([5, 16, 1, 1], 100, &mut dice);
    let refusal =
        |bytes: &[u8], shape| ResNet::from_bytes(bytes, &[shape]).err().unwrap_or_default();
    assert!(refusal(&file, Shape { actions: 9, ..shape }).contains("another game"));
    assert!(refusal(&random([5, 16, 1, 1], 4000, &mut dice).1, shape).contains("too large"));
    let body = &file[..file.len() - 4];
    for place in (0..60).chain((60..body.len()).step_by(997)) {
        assert!(!refusal(&file[..place], shape).is_empty());
        assert!(!refusal(&sealed(body[..place].to_vec()), shape).is_empty());
        let mut changed = body.to_vec();
        changed[place] ^= 1 << dice.below(8);
        assert!(!refusal(&[&changed, &file[body.len()..]].concat(), shape).is_empty());
        // With its checksum made good, it is refused or it runs.
        if let Ok(network) = ResNet::from_bytes(&sealed(changed), &[shape]) {
            network.evaluate(&[1.0; 45], &mut [0.0; 10], &mut [0.0]).unwrap();
        }
    }
}
