// Lays out warplab's text so that it wraps on any screen and its tables keep their columns.

export interface Cell {
  /** With the spaces that follow it, so that copied text is the original. */
  text: string;
  /** Where it starts, and the room up to the next cell, in characters. The last has no width. */
  start: number;
  width?: number;
  /** The heading of its column, which stands beside it where the table is too wide. */
  label?: string;
}

export interface Line {
  indent: number;
  tone: 'error' | 'warning' | 'note' | 'help' | 'marked' | 'heading' | 'plain';
  cells: Cell[];
  /** In a table of many columns, where the last of them starts. */
  tableWidth?: number;
}

const WIDE_CHARACTER = /[\u3000-\uffff]/g;
const SOURCE_GUTTER = /^[> ]*\d* \| /;
const MANY_COLUMNS = 4;
const TONES: [Line['tone'], RegExp][] = [
  ['error', /^\S+ (?:error|错误)[:：]/],
  ['warning', /^\S+ (?:warning|警告)[:：]/],
  ['note', /^\S+ (?:note|提示)[:：]/],
  ['help', /^ +(?:help|建议)[:：]/],
  ['marked', /^> +\d+ \| /],
];

/** Cells are parted by two spaces or more; in a source listing, by the bar after the number. */
function cellsOf(line: string): Cell[] {
  const gutter = SOURCE_GUTTER.exec(line)?.[0];
  const texts = gutter ? [gutter, line.slice(gutter.length)] : line.split(/(?=\S)(?<=\S {2,})/);
  let end = 0;
  return texts.map((text, at) => {
    const start = end;
    end += text.length + (text.match(WIDE_CHARACTER)?.length ?? 0);
    return { text, start, width: at < texts.length - 1 ? end - start : undefined };
  });
}

function lineOf(text: string): Line {
  return {
    indent: text.search(/[^ ]|$/),
    tone: TONES.find(([, pattern]) => pattern.test(text))?.[0] ?? 'plain',
    cells: cellsOf(text),
  };
}

const startsTable = ({ cells }: Line) =>
  cells.length >= MANY_COLUMNS && !cells.some(({ text }) => /^ *[\d.]/.test(text));

function labelTables(lines: Line[]): void {
  let heading: Line | undefined;
  for (const line of lines) {
    const labelAt = (start: number) => heading?.cells.find((cell) => cell.start === start)?.text;
    if (heading && line.cells.length > 1 && labelAt(line.cells[1].start)) {
      heading.tone = 'heading';
      line.tableWidth = heading.tableWidth = heading.cells.at(-1)!.start;
      for (const cell of line.cells.slice(1)) cell.label = labelAt(cell.start)?.trim();
    } else {
      heading = startsTable(line) ? line : undefined;
    }
  }
}

export function layOut(text: string): Line[] {
  const lines = text.split('\n').map(lineOf);
  labelTables(lines);
  return lines;
}
