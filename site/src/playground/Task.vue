<script setup lang="ts">
import type { Exercise } from '../exercises/exercise';
import Hints from '../exercises/Hints.vue';
import PassedTag from '../exercises/PassedTag.vue';
import Prose from '../exercises/Prose.vue';
import SortTag from '../exercises/SortTag.vue';

defineProps<{ exercise: Exercise }>();
</script>

<template>
  <div class="task">
    <div class="title">
      <h2>{{ exercise.title }}</h2>
      <SortTag :sort="exercise.sort" />
      <PassedTag :name="exercise.name" />
    </div>
    <Prose :text="exercise.task" />
    <Hints :exercise="exercise" />
  </div>
</template>

<style scoped>
.task {
  padding: 14px 16px;
  border: 1px solid var(--vp-c-divider);
  border-radius: 12px;
}
.title {
  display: flex;
  flex-wrap: wrap;
  gap: 4px 8px;
  align-items: center;
}
.task h2 {
  margin: 0;
  padding: 0;
  border: 0;
  font-size: 18px;
}
.task :deep(p) {
  margin: 6px 0 0;
  line-height: 1.6;
}
</style>
