void sample(uint8_t channel, const control_reading *last, control_reading *next, bool *even)
{
    next->level = (int16_t)(last->level + channel);
    *even = channel % 2 == 0;
}
