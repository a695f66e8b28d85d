<script setup lang="ts">
// Gives an exercise's hints away one at a time.
import { computed } from 'vue';
import { addExerciseResult } from '../progress/format';
import { progress, updateProgress } from '../progress/store';
import { useTranslate } from '../theme/page';
import type { Exercise } from './exercise';
import Prose from './Prose.vue';

const props = defineProps<{ exercise: Exercise }>();
const t = useTranslate();
const total = computed(() => props.exercise.hints.length);
const shown = computed(() => progress.value.exercises[props.exercise.name]?.hints ?? 0);

function showNext(): void {
  const hints = Math.min(shown.value + 1, total.value);
  updateProgress((next) => addExerciseResult(next, props.exercise.name, { hints }));
}
</script>

<template>
  <div class="hints">
    <div aria-live="polite">
      <div v-for="(hint, at) in exercise.hints.slice(0, shown)" :key="at" class="callout problem">
        <p class="callout-title">{{ t(`Hint ${at + 1}`, `提示 ${at + 1}`) }}</p>
        <Prose :text="hint" />
      </div>
    </div>
    <!-- It stays after the last hint, so that the keyboard's focus is not lost. -->
    <button class="action" :aria-disabled="shown >= total" @click="showNext">
      {{
        shown < total
          ? t(`Show hint ${shown + 1} of ${total}`, `查看提示 ${shown + 1} / ${total}`)
          : t('No more hints', '没有更多提示了')
      }}
    </button>
  </div>
</template>

<style scoped>
.hints {
  margin-top: 12px;
}
.hints .callout {
  margin: 0 0 10px;
}
</style>
