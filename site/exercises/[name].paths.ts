import { exerciseRoutes } from '../src/build/exercises';

export default { paths: () => exerciseRoutes('en') };
