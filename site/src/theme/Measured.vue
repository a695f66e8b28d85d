<script setup lang="ts">
import { computed } from 'vue';
import Bars from '../kit/Bars.vue';
import Diagram from '../kit/Diagram.vue';
import type { Bar } from '../kit/parts';
import { duration } from '../labs/format';
import type { MeasuredProps } from './measured';
import { useTranslate } from './page';

const props = defineProps<MeasuredProps>();
const t = useTranslate();

const bars = computed(() =>
  props.versions.map(({ name, rate, reference }): Bar => ({
    label: name,
    value: Math.round(rate),
    tone: reference ? 'grey' : 'green',
    hatched: reference,
  })),
);
</script>

<template>
  <Diagram
    :caption="
      t(
        `Measured on an ${source}: ${size}. Longer bars are faster.`,
        `在 ${source} 上实测：${size}。条形越长，速度越快。`,
      )
    "
  >
    <Bars :bars="bars" :unit="unit" />
    <table v-if="counters.length > 0" tabindex="0">
      <thead>
        <tr>
          <th>{{ t('Version', '版本') }}</th>
          <th>{{ t('Time', '耗时') }}</th>
          <th v-for="{ metric, heading } in counters" :key="metric" :title="metric">
            {{ heading }}
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="({ name, milliseconds }, at) in versions" :key="name">
          <td>{{ name }}</td>
          <td>{{ duration(milliseconds / 1000) }}</td>
          <td v-for="{ metric, values } in counters" :key="metric">
            {{ values[at]?.toLocaleString('en') ?? '–' }}
          </td>
        </tr>
      </tbody>
    </table>
  </Diagram>
</template>

<style scoped>
table {
  margin: 0;
}
/* The table is a block, so that it can scroll; this makes its rows fill it. */
th:first-child {
  width: 1000px;
}
th {
  min-width: min(14ch, 16vw);
}
th,
td {
  padding: 4px 10px;
  font-size: 13px;
  font-variant-numeric: tabular-nums;
}
td {
  white-space: nowrap;
}
:is(th, td):not(:first-child) {
  text-align: right;
}
</style>
