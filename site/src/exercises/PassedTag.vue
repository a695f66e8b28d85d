<script setup lang="ts">
import { progress } from '../progress/store';
import { useTranslate } from '../theme/page';

defineProps<{ name: string }>();
const t = useTranslate();
</script>

<template>
  <span v-if="progress.exercises[name]?.passed" class="tag tone-green passed">
    {{ t('✓ Passed', '✓ 已通过') }}
  </span>
</template>
