<script setup lang="ts">
import { type FieldProps, useField } from './field';

const props = defineProps<FieldProps & { placeholder?: string }>();
const value = useField(props);
</script>

<template>
  <label class="field">
    <span class="field-label">{{ label }}</span>
    <input
      v-model="value"
      type="text"
      spellcheck="false"
      autocapitalize="off"
      :placeholder="placeholder"
    />
  </label>
</template>
