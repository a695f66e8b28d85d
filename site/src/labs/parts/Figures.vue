<script setup lang="ts">
import type { Tone } from '@kit';

export interface Figure {
  /** The same in both languages. */
  key: string;
  label: string;
  value: string | number;
  tone?: Tone;
}

defineProps<{ figures: Figure[]; basis: string }>();
</script>

<template>
  <div>
    <dl aria-live="polite">
      <div
        v-for="{ key, label, value, tone } in figures"
        :key="key"
        :class="tone && `tone-${tone}`"
      >
        <dt>{{ label }}</dt>
        <dd :data-figure="key">{{ value }}</dd>
      </div>
    </dl>
    <p>{{ basis }}</p>
  </div>
</template>

<style scoped>
dl {
  display: flex;
  flex-wrap: wrap;
  gap: 8px;
  margin: 0 0 6px;
}
dl div {
  display: flex;
  flex: 1 1 112px;
  flex-direction: column;
  justify-content: space-between;
  padding: 8px 12px;
  border: 1px solid var(--vp-c-divider);
  border-radius: 10px;
  background: var(--fill, var(--vp-c-bg));
}
dt {
  color: var(--ink, var(--vp-c-text-2));
  font-size: 12px;
}
dd {
  margin: 0;
  color: var(--ink, inherit);
  font-size: clamp(17px, 2.6cqw, 21px);
  font-weight: 700;
  font-variant-numeric: tabular-nums;
  overflow-wrap: anywhere;
}
p {
  color: var(--vp-c-text-2);
  font-size: 12px;
}
</style>
