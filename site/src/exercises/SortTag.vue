<script setup lang="ts">
import { useTranslate } from '../theme/page';
import { describeSort, type Sort } from './exercise';

defineProps<{ sort: Sort }>();
const t = useTranslate();
</script>

<template>
  <span class="tag" :class="`tone-${describeSort(sort, t).tone}`">
    {{ describeSort(sort, t).text }}
  </span>
</template>
