// The data that `src/web` writes for a board, and what the modules here pass to each other.

/** `w`, `k`, `r`, `b`, `g`, `y` or `e`: white, black, red, blue, green, yellow or grey. */
type Colour = string;
/** A colour's letter and then the text. It is empty for a cell that has been cleared. */
type Mark = string;
type Point = [x: number, y: number];
type Shape = [layout: string, width: number, height: number];
type Winner = "first" | "second" | "draw";

interface Facts {
  shape: Shape;
  players: [name: string, colour: Colour][];
  score?: number[];
  caption: string;
}

/** Cells are numbered `y * width + x`. `path` is the cells that a person picks for the move. */
type Frame = [
  move: string,
  mover: number,
  path: number[],
  marks: Record<number, Mark>,
  facts?: Partial<Facts>,
];

type Icons = Record<string, [kind: "stone" | "solid" | "token", path: string] | undefined>;

interface Look {
  start: Frame;
  icons: Icons;
}

interface Replay {
  /** The first sets the board up, and frame n is move n. */
  frames: Frame[];
  /** Which rule has ended the game. */
  rule?: string;
  fault?: string;
}

/** A game of a run. */
interface Game extends Replay {
  id: number;
  opening: number;
  seats: number[];
  winner: Winner;
  ending: string;
  /** The moves of the opening. */
  given: number;
  position?: string;
  /** For each later move, its agent's value. */
  values?: (number | null)[];
}

interface Scene extends Facts {
  marks: Map<number, Mark>;
  /** The cells of the last move. */
  last: number[];
  /** The number of the move that put each mark there. */
  numbers: Map<number, number>;
}

interface Area {
  sign: string;
  colour: Colour;
  meaning: string;
  cells: number[];
}

interface Badge {
  cell: number;
  kind: "best" | "other" | "played" | "won" | "lost" | "drawn" | "unknown";
  text?: string;
}

/** What is drawn over a scene. */
interface Overlay {
  /** In place of the scene's own. */
  marks?: Map<number, Mark>;
  areas?: Area[];
  arrows?: { path: number[]; kind: Badge["kind"] }[];
  badges?: Badge[];
  /** The cells of a move that is being entered. */
  picked?: number[];
  /** The cells that can be picked. */
  targets?: number[];
  /** Whether the targets go unmarked, as when every cell is one. */
  isQuiet?: boolean;
  /** Hears of each pick. A click that hits no target gives no cell. */
  onPick?: (cell?: number) => void;
}

/** A game in a viewer. */
interface Shown {
  look: Look;
  replay: Replay;
  names?: string[] | null;
  winner?: Winner | null;
  ending?: string | null;
  given?: number;
  /** By ply from 1: the move's value for its own player. */
  values?: (number | null | undefined)[];
  /** Whether each seat's values come from its own agent. */
  hasTwoJudges?: boolean;
  /** By ply from 1: a sign after the move, such as `?`. */
  signs?: string[];
  /** By ply from 1: other moves that have been tried in its place. */
  variations?: { move: string; choose: () => void }[][];
}
