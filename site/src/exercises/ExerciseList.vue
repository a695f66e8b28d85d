<script setup lang="ts">
import { usePageLink } from '../theme/page';
import type { ExerciseSummary } from './exercise';
import PassedTag from './PassedTag.vue';
import SortTag from './SortTag.vue';

defineProps<{ exercises: ExerciseSummary[] }>();
const link = usePageLink();
</script>

<template>
  <div class="exercise-list">
    <a v-for="{ name, title, sort } in exercises" :key="name" :href="link(`exercises/${name}`)">
      <strong>{{ title }}</strong>
      <SortTag :sort="sort" />
      <PassedTag :name="name" />
    </a>
  </div>
</template>

<style scoped>
.exercise-list {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(250px, 1fr));
  gap: 10px;
}
.exercise-list a {
  display: flex;
  flex-wrap: wrap;
  gap: 6px;
  align-content: space-between;
  padding: 12px 14px;
  border: 1px solid var(--vp-c-divider);
  border-radius: 10px;
  color: inherit;
  text-decoration: none;
}
.exercise-list a:hover {
  border-color: var(--vp-c-brand-1);
}
strong {
  flex-basis: 100%;
  font-size: 15px;
  font-weight: 600;
}
</style>
