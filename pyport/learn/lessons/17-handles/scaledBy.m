function y = scaledBy(factors, x)
for k = 1:numel(factors)
    factor = factors(k);
    scalers{k} = @(x) factor * x;
end
y = cellfun(@(scale) scale(x), scalers);
end
