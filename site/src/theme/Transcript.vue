<script setup lang="ts">
// A command and what it printed.
import { computed, ref } from 'vue';
import { useWidth } from '../kit/width';
import { type Cell, layOut, type Line } from './transcript';

const CHARACTER_PIXELS = 7.5;
const LAST_COLUMN = 8;

const props = defineProps<{ command: string; text: string }>();
const lines = computed(() => layOut(props.text));

const root = ref<HTMLElement>();
const width = useWidth(root);
const isTooWide = ({ tableWidth = 0 }: Line) =>
  tableWidth > 0 && (tableWidth + LAST_COLUMN) * CHARACTER_PIXELS > width.value;

function cellClass({ text, width }: Cell): string {
  return text.startsWith('█') ? 'bar' : width ? 'cell' : 'last';
}
</script>

<template>
  <div ref="root" class="transcript code">
    <div class="command">$ {{ command }}</div>
    <div
      v-for="(line, at) in lines"
      :key="at"
      :class="[line.tone, { listed: isTooWide(line) }]"
      :style="{ '--indent': line.indent }"
    >
      <template v-if="line.cells.length === 1">{{ line.cells[0].text }}</template>
      <span
        v-for="cell in line.cells"
        v-else
        :key="cell.start"
        :class="cellClass(cell)"
        :style="{ '--start': cell.start, '--width': cell.width ?? cell.text.length }"
        :data-label="cell.label"
        >{{ cell.text }}</span
      >
    </div>
  </div>
</template>

<style scoped>
.transcript {
  container-type: inline-size;
  padding: 12px clamp(10px, 3vw, 18px) 16px;
  background: #10151c;
  color: #d9e1ea;
  font: 12.5px/1.55 var(--vp-font-family-mono);
}
.transcript > div {
  --hang: calc(min(var(--indent, 0), 8) * 1ch + 2ch);
  min-height: 1.55em;
  padding-left: var(--hang);
  text-indent: calc(-1 * var(--hang));
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
span {
  display: inline-block;
  max-width: 100%;
  text-indent: 0;
  vertical-align: top;
  --room: calc(100cqw - var(--start) * 1ch - 1px);
}
.cell {
  min-width: min(100%, var(--width) * 1ch);
}
/* It wraps within its column if that has room for 26 characters, and else moves to the next line. */
.last {
  max-width: min(100%, max(var(--room), (26ch - var(--room)) * 999));
}
/* The longest bar has 24 cells. */
.bar {
  width: calc(var(--width) * min(1ch, var(--room) / 24));
  overflow: hidden;
  color: #4fd6a8;
  white-space: pre;
}

.command {
  color: #4fd6a8;
  font-weight: 700;
}
.error {
  color: #ff9c9c;
}
.warning {
  color: #f5c267;
}
.note {
  color: #8ab8ff;
}
.help {
  color: #5fdcb1;
}
.marked {
  background: #2a2027;
}
.heading,
span::before {
  color: #a3afbd;
}

/* A table that is too wide becomes a list, with each heading beside its value. */
.listed.heading {
  display: none;
}
.listed span {
  min-width: 0;
  max-width: 100%;
  margin-right: 2ch;
  white-space: normal;
}
.listed :first-child {
  white-space: pre-wrap;
  margin-right: 0;
  color: #fff;
}
.listed [data-label]::before {
  content: attr(data-label) ' ';
}
</style>
