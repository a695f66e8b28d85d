<script setup lang="ts">
import { Legend, type Look, lookClasses, range } from '@kit';
import { computed } from 'vue';
import { useTranslate } from '../../theme/page';
import type { BankAnswer } from '../answers';
import { bankColour } from './colours';

const props = defineProps<{ cost: BankAnswer }>();
const t = useTranslate();

const served: Look = { tone: 'green' };
const waited: Look = { tone: 'red', hatched: true };
const legend = computed<Look[]>(() => [
  { ...served, text: t('a lane served at once', '立即得到服务的通道') },
  { ...waited, text: t('a lane that had to wait', '需要排队的通道') },
]);
const rowHeight = computed(() => (props.cost.wavefronts > 10 ? 12 : 24));
</script>

<template>
  <div class="queues">
    <p class="heading">
      {{ t('The 32 banks', '32 个存储体') }}
      <small>{{ t('each row below is one wavefront', '下方每一行是一个波前') }}</small>
    </p>
    <div
      class="grid"
      role="img"
      :aria-label="t(`Wavefronts: ${cost.wavefronts}`, `波前数：${cost.wavefronts}`)"
      :style="{ gridAutoRows: `${rowHeight}px` }"
    >
      <span
        v-for="bank in range(32)"
        :key="bank"
        class="bank"
        :style="{ gridArea: `1 / ${bank + 2}`, borderColor: bankColour(bank) }"
      >
        {{ bank % 4 === 0 ? bank : '' }}
      </span>
      <template v-for="wavefront in cost.wavefronts" :key="wavefront">
        <span class="number" :style="{ gridArea: `${wavefront + 1} / 1` }">{{ wavefront }}</span>
        <i :style="{ gridArea: `${wavefront + 1} / 2 / auto / -1` }" />
      </template>
      <b
        v-for="{ wavefront, bank, lanes, waited: late } in cost.services"
        :key="lanes[0]"
        :class="lookClasses(late ? waited : served)"
        :style="{ gridArea: `${wavefront + 2} / ${bank + 2} / auto / span ${cost.banksPerLane}` }"
      >
        {{ lanes.length > 1 ? `×${lanes.length}` : lanes[0] }}
      </b>
    </div>
    <Legend :entries="legend" />
  </div>
</template>

<style scoped>
.queues {
  container-type: inline-size;
  flex: 3 1 400px;
  min-width: 0;
}
.grid {
  display: grid;
  grid-template: 22px / 18px repeat(32, minmax(0, 1fr));
  gap: 1px;
  margin-bottom: 8px;
  font-size: 9.5px;
  line-height: 1;
}
.grid > * {
  display: grid;
  place-content: center;
}
.bank {
  border-bottom: 7px solid;
}
.number {
  color: var(--vp-c-text-2);
}
i {
  background: var(--vp-c-bg);
}
b {
  font-weight: 600;
  letter-spacing: -0.04em;
  text-shadow:
    0 0 2px var(--fill),
    0 0 2px var(--fill),
    0 0 2px var(--fill);
}
@container (max-width: 410px) {
  b {
    font-size: 0;
  }
}
</style>
