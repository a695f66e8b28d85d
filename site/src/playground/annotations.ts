// Shows marks in the editor: a note under the line, and the line's share in the gutter.
import {
  type EditorState,
  type Extension,
  RangeSet,
  StateEffect,
  StateField,
} from '@codemirror/state';
import { Decoration, EditorView, gutter, GutterMarker, WidgetType } from '@codemirror/view';
import type { Mark } from './marks';

/** A mark at the start of its line, which it follows as the text above it changes. */
interface Placed {
  at: number;
  mark: Mark;
}

export const showMarks = StateEffect.define<Mark[]>();

function place(marks: Mark[], { doc }: EditorState): Placed[] {
  return marks
    .filter(({ line }) => line >= 1 && line <= doc.lines)
    .map((mark) => ({ at: doc.line(mark.line).from, mark }));
}

const placed = StateField.define<Placed[]>({
  create: () => [],
  update(marks, { effects, changes, startState, state, docChanged }) {
    const given = effects.find((effect) => effect.is(showMarks));
    if (given) return place(given.value, state);
    if (!docChanged) return marks;
    // What was said of a line no longer holds once it is edited.
    return marks.flatMap(({ at, mark }) => {
      const line = state.doc.lineAt(changes.mapPos(at, 1));
      return line.text === startState.doc.lineAt(at).text ? [{ at: line.from, mark }] : [];
    });
  },
});

function element(className: string, text: string): HTMLElement {
  return Object.assign(document.createElement('div'), { className, textContent: text });
}

class Note extends WidgetType {
  constructor(private readonly mark: Mark) {
    super();
  }
  eq(other: Note): boolean {
    return other.mark === this.mark;
  }
  toDOM(): HTMLElement {
    return element(`note tone-${this.mark.tone}`, this.mark.text);
  }
}

class Share extends GutterMarker {
  constructor(private readonly percent: number) {
    super();
  }
  toDOM(): HTMLElement {
    const share = element('share', `${this.percent}%`);
    share.style.setProperty('--share', `${this.percent}%`);
    return share;
  }
}

const notes = EditorView.decorations.compute([placed], (state) => {
  const noted = state.field(placed).filter(({ mark }) => mark.text);
  const ranges = noted.flatMap(({ at, mark }) => [
    Decoration.line({ class: `noted tone-${mark.tone}` }).range(at),
    Decoration.widget({ widget: new Note(mark), block: true, side: 1 }).range(
      state.doc.lineAt(at).to,
    ),
  ]);
  return Decoration.set(ranges, true);
});

const shares = gutter({
  markers: ({ state }) =>
    RangeSet.of(
      state
        .field(placed)
        .flatMap(({ at, mark }) =>
          mark.share === undefined ? [] : [new Share(Math.round(100 * mark.share)).range(at)],
        ),
      true,
    ),
});

export const annotations: Extension = [placed, notes, shares];
