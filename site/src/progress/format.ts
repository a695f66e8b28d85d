// What is stored and exported. Names are page names, with `#` and an id where a page has several.

export const STORAGE_KEY = 'warplab.progress.v1';

export interface QuizResult {
  choice: number;
  correct: boolean;
  firstTry: boolean;
}

export interface ExerciseResult {
  passed: boolean;
  /** How many have been shown. */
  hints: number;
}

export interface Progress {
  version: 1;
  lessons: Record<string, boolean>;
  checks: Record<string, boolean>;
  quizzes: Record<string, QuizResult>;
  /** By the exercise's name. Stored data may lack this section. */
  exercises: Record<string, ExerciseResult>;
}

export function emptyProgress(): Progress {
  return { version: 1, lessons: {}, checks: {}, quizzes: {}, exercises: {} };
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isBoolean(value: unknown): value is boolean {
  return typeof value === 'boolean';
}

function isQuizResult(value: unknown): value is QuizResult {
  return (
    isRecord(value) &&
    Number.isInteger(value.choice) &&
    isBoolean(value.correct) &&
    isBoolean(value.firstTry)
  );
}

function isExerciseResult(value: unknown): value is ExerciseResult {
  return isRecord(value) && isBoolean(value.passed) && Number.isInteger(value.hints);
}

export interface Parsed {
  /** Every entry that could be read. */
  progress: Progress;
  fault?: 'unreadable' | 'version' | 'entries';
}

/** Reads the site's own format, and the file of `warplab learn`, which holds exercises alone. */
export function parseProgress(text: string): Parsed {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    return { progress: emptyProgress(), fault: 'unreadable' };
  }
  if (!isRecord(data) || typeof data.version !== 'number') {
    return { progress: emptyProgress(), fault: 'unreadable' };
  }
  if (data.version !== 1) return { progress: emptyProgress(), fault: 'version' };

  let intact = true;
  function section<T>(value: unknown, isValid: (entry: unknown) => entry is T): Record<string, T> {
    const entries = isRecord(value) ? Object.entries(value) : [];
    const valid = entries.filter((entry): entry is [string, T] => isValid(entry[1]));
    if (!isRecord(value) || valid.length < entries.length) intact = false;
    return Object.fromEntries(valid);
  }
  const progress = emptyProgress();
  if (data.kind === 'warplab-learn' || 'exercises' in data) {
    progress.exercises = section(data.exercises, isExerciseResult);
  }
  if (data.kind !== 'warplab-learn') {
    progress.lessons = section(data.lessons, isBoolean);
    progress.checks = section(data.checks, isBoolean);
    progress.quizzes = section(data.quizzes, isQuizResult);
  }
  return intact ? { progress } : { progress, fault: 'entries' };
}

/** Records a pass or a hint. Neither is ever taken back. */
export function addExerciseResult(
  into: Progress,
  name: string,
  { passed = false, hints = 0 }: Partial<ExerciseResult>,
): void {
  const known: ExerciseResult | undefined = into.exercises[name];
  const result = { passed: known?.passed || passed, hints: Math.max(known?.hints ?? 0, hints) };
  into.exercises = { ...into.exercises, [name]: result };
}

/** Adds `other` to `into`, keeping the better result wherever both have one. */
export function mergeProgress(into: Progress, other: Progress): void {
  for (const section of ['lessons', 'checks'] as const) {
    for (const [name, done] of Object.entries(other[section])) into[section][name] ||= done;
  }
  for (const [name, result] of Object.entries(other.quizzes)) {
    if (!into.quizzes[name]?.correct) into.quizzes = { ...into.quizzes, [name]: result };
  }
  for (const [name, result] of Object.entries(other.exercises)) {
    addExerciseResult(into, name, result);
  }
}
