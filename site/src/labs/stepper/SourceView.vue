<script setup lang="ts">
import { useTranslate } from '../../theme/page';
import type { Kernel } from './kernels.data';
import type { Step, WarpState } from './trace';

const props = defineProps<{ kernel: Kernel; steps: Step[]; at: number; warps: WarpState[] }>();
const emit = defineEmits<{ go: [at: number] }>();
const t = useTranslate();

function warpsAt(line: number): number[] {
  return props.warps.flatMap(({ last }, warp) => (last?.line === line ? [warp] : []));
}

/** Goes to the next time that a line runs, or failing that the first. */
function runTo(line: number): void {
  const later = props.steps.findIndex((step, at) => at > props.at && step.line === line);
  const found = later < 0 ? props.steps.findIndex((step) => step.line === line) : later;
  if (found >= 0) emit('go', found);
}
</script>

<template>
  <div class="source code">
    <div
      v-for="({ tokens }, index) in kernel.lines"
      :key="index"
      :aria-current="index + 1 === steps[at].line ? 'step' : undefined"
      :title="t('Click to run to this line', '点击可执行到这一行')"
      @click="runTo(index + 1)"
    >
      <span class="number">{{ index + 1 === steps[at].line ? '▶' : '' }}{{ index + 1 }}</span>
      <span class="text"
        ><span
          v-for="({ text, light, dark }, n) in tokens"
          :key="n"
          class="token"
          :style="{ '--light': light, '--dark': dark }"
          >{{ text }}</span
        >
        <b
          v-for="warp in warpsAt(index + 1)"
          :key="warp"
          class="swatch"
          :class="warp === steps[at].warp ? 'tone-green' : 'tone-grey'"
        >
          {{ t(`warp ${warp}`, `线程束 ${warp}`) }}
        </b></span
      >
    </div>
  </div>
</template>

<style scoped>
.source.code {
  display: grid;
  padding: 6px 0;
  line-height: 1.55;
}
.source div {
  display: flex;
  padding-right: 10px;
  cursor: pointer;
}
.source div:hover,
.source div[aria-current] {
  background: var(--vp-c-bg-soft);
}
.source div[aria-current] {
  box-shadow: inset 3px 0 var(--green);
}
.number {
  flex: 0 0 44px;
  padding-right: 12px;
  color: var(--vp-c-text-2);
  text-align: right;
}
.text {
  padding-left: 6ch;
  text-indent: -6ch;
}
.token {
  color: var(--light);
}
.dark .token {
  color: var(--dark);
}
b {
  display: inline-block;
  text-indent: 0;
  margin-left: 8px;
  padding: 0 6px;
  border-radius: 9px;
  font: 600 11px/16px var(--vp-font-family-base);
  white-space: nowrap;
}
</style>
