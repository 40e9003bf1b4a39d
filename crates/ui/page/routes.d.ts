// The server's requests and replies. `src/lib.rs` has their routes.

/** A game's spec, the position at which its moves begin, or "" for the start, and those moves. */
interface Line {
  game: string;
  position: string;
  moves: string[];
}

/** What a record or a run says of a line, besides its moves. */
interface Source extends Line {
  players?: string[] | null;
  winner?: Winner | null;
  ending?: string | null;
  given?: number;
  values?: (number | null)[];
}

interface Opened extends Source {
  warnings: string[];
  /** The number of games in the file. */
  games: number;
}

interface Start {
  games: string[];
  /** The game to begin with. */
  first: string;
  levels: [name: string, spec: string][];
  opening: Opened | null;
  hasRun: boolean;
}

interface About {
  spec: string;
  options: { name: string; help: string; allowed: string; value: string | null }[];
  rules: Record<string, string[]>;
  editor: { palette: Mark[] } | null;
  formats: string[];
  /** The user's own, which play this game. */
  agents: string[];
}

interface Course extends Line {
  look: Look;
  replay: Replay;
  winner: Winner | null;
}

interface Legal {
  move: string;
  path: number[];
}

interface Here {
  text: string;
  mover: number | null;
  legal: Legal[];
}

/** Values are for the mover, from −1 to 1. */
interface Ranked {
  move: string;
  value: number | null;
  proven: Winner | null;
  line: string[];
}

interface Analysis {
  best?: string;
  top?: Ranked[];
  depth?: number | null;
  nodes?: number;
  resigns?: boolean;
}

interface Judged {
  ply: number;
  move: string;
  value: number;
  best: string;
  loss: number;
  line: string[];
}

type Fate = "won" | "lost" | "drawn" | "unknown";

interface Solved {
  move: string;
  result: Fate;
  optimal: boolean | null;
  refutation: string[] | null;
}

interface Answer {
  winner: Winner | null;
  proven: Winner | null;
  margin?: number | null;
  line: string[];
  moves?: Solved[];
}

interface Solving {
  reason?: { sentences: string[]; areas: Area[] };
  answer?: Answer;
  nodes?: number;
  settled?: number;
}

interface Estimate {
  elo: number | null;
  low: number | null;
  high: number | null;
}

interface Standings {
  name: string;
  ratings: (Estimate & {
    agent: string;
    games: number;
    wins: number;
    draws: number;
    pool: number;
  })[];
  lead: {
    leader: string;
    next: string;
    estimate: Estimate;
    is_separated: boolean;
    rival: string | null;
  } | null;
  warnings: string[];
}

interface Run {
  name: string;
  agents: string[];
  games: Standings[];
  finished: number;
  planned: number;
  isRated: boolean;
  warnings: string[];
}

interface Found {
  count: number;
  games: {
    id: number;
    game: number;
    seats: number[];
    winner: Winner;
    ending: string;
    moves: number;
  }[];
}

interface Stored {
  spec: string;
  names: string[];
  game: Game;
}

/** Each route's request and reply. */
interface Routes {
  start: [null, Start];
  game: [Line, About];
  line: [Line, Course];
  position: [Line, Here];
  "set-up": [{ game: string; marks: Record<number, Mark>; mover: number }, string];
  save: [Source & { format: string }, string];
  run: [null, Run];
  find: [Record<string, string | number>, Found];
  stored: [{ id: number }, Stored];
}

/** The routes that give news until their search ends. */
interface Searches {
  search: [Line & { agent: string; top: number }, Analysis];
  review: [Line & { agent: string }, Judged];
  solve: [Line, Solving];
}

type Mode = "play" | "analyse" | "review" | "explore" | "run" | "set-up";

/** All that the address holds. */
interface Place extends Line {
  mode: Mode;
  /** How many of the moves are on the board. */
  at: number;
  /** The person's seat in play: "0", "1" or "both". */
  seat: string;
  /** The run's game that the line came from. */
  id: string;
  /** How the run's list is narrowed, as a query of its own. */
  find: string;
}

/** What a panel is given each time that the place changes. */
interface Visit {
  start: Start;
  place: Place;
  about: About;
  course: Course;
  here: Here;
  /** The moves up to the position on the board. */
  line: Line;
  /** The name of each seat's side. */
  sides: string[];
  scene: Scene;
  /** Who has made each seat's moves in play, or "" if nobody has. */
  players: string[];
  /** It is aborted when the place changes, which stops the panel's search. */
  signal: AbortSignal;
  go(
    changes: Partial<Place>,
    how?: { replace?: boolean; source?: Source; players?: string[] },
  ): Promise<void>;
  /** Plays moves from the position on the board, and shows the position after so many of them. */
  play(moves: string[], shown?: number): Promise<void>;
  /** Lets the user enter a move, or nobody, and says what to draw at each stage of that. */
  invite(onMove: ((move: string) => unknown) | null, decor?: (picked: number[]) => Overlay): void;
  annotate(notes: Partial<Shown>): void;
  fail(error: unknown): void;
}

interface Panel {
  element: HTMLElement;
  show(visit: Visit): Promise<void> | void;
  /** Stops whatever the panel keeps going from visit to visit. */
  leave?(): void;
}
