function p = score(model, x)
p = x * model.w + model.b;
end
