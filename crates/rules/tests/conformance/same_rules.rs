//! Wrapping a built-in game so that it has another encoding.

/// The methods of a `Game` that plays by the rules of `G`, which is its field 0.
macro_rules! same_rules {
    () => {
        type Position = G::Position;

        const MULTI_STEP: bool = G::MULTI_STEP;

        fn start(&self) -> G::Position {
            self.0.start()
        }
        fn mover(&self, position: &G::Position) -> Seat {
            self.0.mover(position)
        }
        fn outcome(&self, position: &G::Position) -> Option<Outcome> {
            self.0.outcome(position)
        }
        fn steps(&self, position: &G::Position, visit: impl FnMut(Step)) {
            self.0.steps(position, visit);
        }
        fn play(&self, position: &mut G::Position, step: Step, history: &mut History) {
            self.0.play(position, step, history);
        }
        fn step_limit(&self) -> usize {
            self.0.step_limit()
        }
        fn write_move(&self, position: &G::Position, played: Move, text: &mut String) {
            self.0.write_move(position, played, text);
        }
        fn write_position(&self, position: &G::Position) -> String {
            self.0.write_position(position)
        }
        fn read_position(&self, text: &str) -> Result<G::Position, InputError> {
            self.0.read_position(text)
        }
        fn diagram(&self, position: &G::Position) -> Diagram {
            self.0.diagram(position)
        }
        fn help(&self) -> &dyn Help<G::Position> {
            self.0.help()
        }
        fn score(&self, position: &G::Position) -> Option<[u32; 2]> {
            self.0.score(position)
        }
        fn mid_move(&self, position: &G::Position) -> bool {
            self.0.mid_move(position)
        }
    };
}

pub(crate) use same_rules;
