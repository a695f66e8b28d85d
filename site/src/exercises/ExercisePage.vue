<script setup lang="ts">
// The slot holds the starter.
import { useData, withBase } from 'vitepress';
import { computed } from 'vue';
import PlaygroundLink from '../playground/PlaygroundLink.vue';
import type { CourseTheme } from '../theme/course';
import { useTranslate } from '../theme/page';
import type { Exercise } from './exercise';
import Hints from './Hints.vue';
import PassedTag from './PassedTag.vue';
import Prose from './Prose.vue';
import SortTag from './SortTag.vue';
import WaysToDo from './WaysToDo.vue';

const t = useTranslate();
const { theme, frontmatter, params } = useData<CourseTheme>();
// Absent where the search box renders this page, from another, to look for an excerpt.
const exercise: Exercise | undefined = frontmatter.value.exercise;
const repository: string = params.value?.repository;
const lesson = computed(() => theme.value.lessons.find(({ id }) => id === exercise?.lesson));
</script>

<template>
  <div v-if="exercise" class="exercise">
    <p v-if="lesson" class="eyebrow">
      {{ t('Exercise for', '练习 ·') }}
      <a :href="withBase(lesson.link)">
        {{ t(`lesson ${lesson.number}: `, `第 ${lesson.number} 课：`) + lesson.title }}
      </a>
    </p>
    <h1>{{ exercise.title }}</h1>
    <p class="tags"><SortTag :sort="exercise.sort" /><PassedTag :name="exercise.name" /></p>
    <Prose :text="exercise.task" />
    <p class="served-only">
      <PlaygroundLink class="action primary" :query="{ exercise: exercise.name }" />
    </p>
    <slot />
    <Hints :exercise="exercise" />
    <h2>{{ t('Where to do it', '在哪里做') }}</h2>
    <WaysToDo :name="exercise.name" :repository="repository" />
  </div>
</template>

<style scoped>
.exercise .eyebrow {
  margin: 0 0 6px;
}
.eyebrow a {
  font-weight: inherit;
}
.tags {
  display: flex;
  gap: 6px;
}
</style>
