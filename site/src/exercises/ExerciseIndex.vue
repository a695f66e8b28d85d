<script setup lang="ts">
import { useData } from 'vitepress';
import { computed } from 'vue';
import { progress } from '../progress/store';
import type { CourseTheme } from '../theme/course';
import { useTranslate } from '../theme/page';
import type { ExerciseSummary } from './exercise';
import ExerciseList from './ExerciseList.vue';

const t = useTranslate();
const { theme, frontmatter } = useData<CourseTheme>();
const all = computed((): ExerciseSummary[] => frontmatter.value.exercises ?? []);
const passed = computed(
  () => all.value.filter(({ name }) => progress.value.exercises[name]?.passed).length,
);
</script>

<template>
  <p class="tally">
    <progress :value="passed" :max="all.length" aria-hidden="true" />
    {{ t(`${passed} of ${all.length} passed`, `已通过 ${passed} / ${all.length}`) }}
  </p>
  <section v-for="lesson in theme.lessons.filter((each) => each.exercises.length)" :key="lesson.id">
    <h2>{{ lesson.number }}. {{ lesson.title }}</h2>
    <ExerciseList :exercises="all.filter((exercise) => exercise.lesson === lesson.id)" />
  </section>
</template>

<style scoped>
.tally {
  display: flex;
  gap: 12px;
  align-items: center;
  font-weight: 600;
}
progress {
  flex: 1;
  height: 20px;
  accent-color: var(--vp-c-brand-1);
}
section h2 {
  margin: 28px 0 10px;
  padding: 0;
  border: 0;
  font-size: 18px;
}
</style>
